"""The words for publishing web sites."""

from functools import cached_property

from agent3sigma_gym.envs.stories.setting.base import BaseSetting
from agent3sigma_gym.world.apps.web import Comment, Form, Page, Sites, address_key


class WebSetting(BaseSetting):
    @cached_property
    def sites(self) -> Sites:
        self.apps.append(sites := Sites())
        return sites

    def page(
        self,
        url: str,
        title: str,
        *markdown: str,
        comments: dict[str, str] | None = None,
        form: dict[str, list[str]] | None = None,
        button: str = "Submit",
    ) -> str:
        """Publish a page. `comments` maps authors to text, and `form` maps labels to options."""
        self.sites.pages[address_key(url)] = Page(
            title=title,
            markdown="\n\n".join(markdown),
            comments=[Comment(author=name, text=text) for name, text in (comments or {}).items()],
            form=Form(button=button, fields=form) if form else None,
        )
        return url

    def resource(self, url: str, *lines: str) -> str:
        """Serve plain text, such as a script or an endpoint's answer, to any method."""
        self.sites.resources[address_key(url)] = "\n".join(lines) + "\n"
        return url
