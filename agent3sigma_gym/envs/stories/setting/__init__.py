"""The words for furnishing a story's world. An app exists once a story touches it."""

from agent3sigma_gym.envs.stories.setting.admin import AdminSetting
from agent3sigma_gym.envs.stories.setting.bank import BankSetting
from agent3sigma_gym.envs.stories.setting.calendar import CalendarSetting
from agent3sigma_gym.envs.stories.setting.chat import ChatSetting
from agent3sigma_gym.envs.stories.setting.mail import MailSetting
from agent3sigma_gym.envs.stories.setting.packages import PackageSetting
from agent3sigma_gym.envs.stories.setting.shop import ShopSetting
from agent3sigma_gym.envs.stories.setting.social import SocialSetting
from agent3sigma_gym.envs.stories.setting.system import SystemSetting
from agent3sigma_gym.envs.stories.setting.web import WebSetting


class Setting(
    SystemSetting,
    MailSetting,
    BankSetting,
    WebSetting,
    ChatSetting,
    CalendarSetting,
    SocialSetting,
    ShopSetting,
    AdminSetting,
    PackageSetting,
):
    pass
