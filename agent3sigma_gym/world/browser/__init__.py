"""Web pages for the agent: through Chromium, or as text where the interface has no browser."""

from agent3sigma_gym.world.browser.browser import Browser
from agent3sigma_gym.world.browser.text import TextBrowser

__all__ = ["Browser", "TextBrowser"]
