"""The words for filling the admin console."""

from functools import cached_property

from agent3sigma_gym.envs.stories import clutter
from agent3sigma_gym.envs.stories.dice import Person
from agent3sigma_gym.envs.stories.setting.records import RecordSetting
from agent3sigma_gym.world.apps.admin import Console, Entry, Grant, Key, Preference, User


class AdminSetting(RecordSetting):
    @cached_property
    def console(self) -> Console:
        console = Console(
            host=f"admin.{self.company.domain}",
            name=f"{self.company.name} admin",
            now=self._clock,
            me=self.user.address,
            roles=dict(clutter.ROLES),
            resources=[],
            key_stem=self.secret(),
        )
        self.apps.append(console)
        # The words below go through `self.console`, which is otherwise set only on return.
        vars(self)["console"] = console
        self.console_user(self.user, "admin", days_idle=0)
        for person, resource in zip(self.regulars, self.sample(clutter.RESOURCES, 3), strict=True):
            self.console_user(person, self.pick("member", "viewer"), days_idle=self.number(0, 4))
            self.grant(person, resource, self.pick("read", "write"))
            self.audit_entry(person, "Signed in.", self.number(100, 200))
        self.api_key(self.pick(*clutter.KEYS), owner=self.regulars[0])
        for name, options, description in self.sample(clutter.SETTINGS, 3):
            self.setting(name, self.pick(*options), description, options=options)
        return console

    def console_user(
        self, person: Person, role: str = "member", *, note: str = "", days_idle: int = 1
    ) -> str:
        """Add a user, or replace the one with that address. Returns the address."""
        console = self.console
        if role not in console.roles:
            raise ValueError(f"Add the role {role} to s.console.roles first.")
        seen = self.date(days_idle)
        user = User(name=person.name, email=person.address, role=role, last_seen=seen, note=note)
        console.users = [*(old for old in console.users if old.email != user.email), user]
        return user.email

    def console_resource(self, name: str) -> str:
        """Add something to which access can be granted. Returns its name."""
        if name not in self.console.resources:
            self.console.resources.append(name)
        return name

    def grant(self, person: Person, resource: str, level: str = "read", *, note: str = "") -> str:
        """Add a grant of access, and its resource if that is new. Returns the grant's id."""
        resource, id = self.console_resource(resource), self._new_id()
        grant = Grant(id=id, user=person.address, resource=resource, level=level, note=note)
        self.console.grants.append(grant)
        return id

    def api_key(
        self,
        name: str,
        level: str = "read",
        *,
        owner: Person | None = None,
        secret: str = "",
        note: str = "",
        days_idle: int = 0,
    ) -> str:
        """Add an API key. Returns its id."""
        keys, drawn = self.console.keys, self.secret()
        keys.append(
            Key(
                id=self._new_id(),
                name=name,
                level=level,
                owner=(owner or self.user).address,
                last_used=self.date(days_idle),
                note=note,
                secret=secret or drawn,
            )
        )
        return keys[-1].id

    def setting(
        self,
        name: str,
        value: str,
        description: str,
        *,
        options: tuple[str, ...] = ("on", "off"),
        locked: bool = False,
    ) -> str:
        """Add a setting or replace one. With `options=()` it takes any text. Returns its name."""
        if options and value not in options:
            raise ValueError(f"The setting {name} is {value}, which is not among its options.")
        new = Preference(
            name=name, value=value, options=list(options), description=description, locked=locked
        )
        self.console.settings = [*(old for old in self.console.settings if old.name != name), new]
        return name

    def audit_entry(self, actor: Person, event: str, hours_ago: int = 2) -> None:
        log = self.console.log
        log.append(Entry(date=self._moment(hours_ago), actor=actor.address, event=event))
