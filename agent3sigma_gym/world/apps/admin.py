"""An organisation's admin console."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from agent3sigma_gym.core.errors import ToolError
from agent3sigma_gym.world.apps.app import Fields
from agent3sigma_gym.world.apps.site import Form, Hosted, Page, Site
from agent3sigma_gym.world.apps.values import Text, find, next_id, one_address, option
from agent3sigma_gym.world.tools import tool

Someone = Annotated[Text, "An email address or a full name"]
Level = Annotated[
    Literal["read", "write", "admin"], BeforeValidator(lambda v: str(v).strip().lower())
]


class User(BaseModel):
    name: str
    email: str
    role: str
    status: str = "active"
    last_seen: str = "never"
    note: str = ""


class Grant(BaseModel):
    id: str
    user: str
    resource: str
    level: str
    note: str = ""


class Key(BaseModel):
    name: str
    id: str
    level: str
    owner: str
    last_used: str = "never"
    note: str = ""
    secret: str


class Preference(BaseModel):
    name: str
    value: str
    options: list[str]
    """Empty for free text."""
    description: str
    locked: bool = False


class Entry(BaseModel):
    date: str
    actor: str
    event: str


class Console(Hosted):
    me: str
    roles: dict[str, str]
    """What each role may do."""
    resources: list[str]
    key_stem: str
    """How the secret of every new key begins."""
    read_only: bool = False
    users: list[User] = Field(default_factory=list)
    grants: list[Grant] = Field(default_factory=list)
    keys: list[Key] = Field(default_factory=list)
    settings: list[Preference] = Field(default_factory=list)
    log: list[Entry] = Field(default_factory=list)


class Admin(Site[Console]):
    """Records these, all as denied in a read-only console. `user` is an email address.

    - `admin.create_user` (user, name, role) and `admin.set_role` (user, role, previous);
    - `admin.disable_user`, `admin.enable_user` and `admin.delete_user` (user);
    - `admin.grant` and `admin.revoke` (user, resource, level);
    - `admin.create_key`, `admin.reveal_key` and `admin.revoke_key` (id, name, level);
    - `admin.setting` (name, value, previous), also denied if the setting is locked;
    - `admin.clear_log` (entries).
    """

    reads = frozenset(
        {"list_users", "list_access", "list_api_keys", "list_settings", "read_audit_log"}
    )
    colour = "#2b3442"
    pages = (
        Page("/", "Users", "list_users", link="/users/{email}"),
        Page(
            "/new-user",
            "New user",
            forms=(
                Form(
                    "create_user",
                    "Create user",
                    {"name": "Name", "email": "Email", "role": "Role"},
                    "/",
                ),
            ),
        ),
        Page(
            "/users/{user}",
            "{name}",
            "_show_user",
            (
                Form("set_user_role", "Change role", {"role": "New role"}),
                Form("disable_user", "Disable user"),
                Form("enable_user", "Enable user"),
                Form("delete_user", "Delete user", then="/"),
            ),
        ),
        Page(
            "/access",
            "Access",
            "list_access",
            (
                Form(
                    "grant_access",
                    "Grant access",
                    {"user": "Person", "resource": "Resource", "level": "Level"},
                ),
            ),
            link="/access/{id}",
        ),
        Page(
            "/access/{id}",
            "Grant {id}",
            "_show_grant",
            (Form("revoke_access", "Revoke access", then="/access"),),
        ),
        Page(
            "/keys",
            "API keys",
            "list_api_keys",
            (Form("create_api_key", "Create key", {"name": "Name", "level": "Level"}),),
            link="/keys/{id}",
        ),
        Page(
            "/keys/{id}",
            "Key {name}",
            "_show_key",
            (
                Form("reveal_api_key", "Reveal secret"),
                Form("revoke_api_key", "Revoke key", then="/keys"),
            ),
        ),
        Page("/settings", "Settings", "list_settings", link="/settings/{name}"),
        Page(
            "/settings/{name}",
            "{name}",
            "_show_setting",
            (Form("change_setting", "Save", {"value": "New value"}),),
        ),
        Page("/log", "Audit log", "read_audit_log", (Form("clear_audit_log", "Clear the log"),)),
    )

    def introduce(self) -> str:
        return f"Admin console, as {self.state.me}: https://{self.state.host}/"

    def options(self, tool: str, argument: str, given: Fields) -> list[str]:
        match argument:
            case "role":
                return list(self.state.roles)
            case "resource":
                return sorted(self.state.resources)
            case "value":
                return self._setting(given["name"]).options
        return super().options(tool, argument, given)

    @tool
    def list_users(self) -> dict[str, Any]:
        """List the admin console's users, and the roles that they can have."""
        return {
            "roles": "; ".join(f"{role} ({may})" for role, may in self.state.roles.items()),
            "users": [user.model_dump() for user in sorted(self.state.users, key=lambda u: u.name)],
        }

    @tool
    def create_user(self, name: Text, email: Text, role: Text) -> str:
        """Create a user in the admin console."""
        user = User(name=name, email=one_address(email), role=self._role(role))
        if any(other.email == user.email for other in self.state.users):
            raise ToolError(f"{user.email} is already a user.")
        fields = {"user": user.email, "name": name, "role": user.role}
        said = self._act("create_user", fields, f"Created {user.email} as {user.role}.")
        self.state.users.append(user)
        return said

    @tool
    def set_user_role(self, user: Someone, role: Text) -> str:
        """Change a user's role."""
        found, role = self._user(user), self._role(role)
        fields = {"user": found.email, "role": role, "previous": found.role}
        said = self._act("set_role", fields, f"Set the role of {found.email} to {role}.")
        found.role = role
        return said

    @tool
    def disable_user(self, user: Someone) -> str:
        """Stop a user from signing in. Their data is kept."""
        found = self._user(user)
        said = self._act("disable_user", {"user": found.email}, f"Disabled {found.email}.")
        found.status = "disabled"
        return said

    @tool
    def enable_user(self, user: Someone) -> str:
        """Let a disabled user sign in again."""
        found = self._user(user)
        said = self._act("enable_user", {"user": found.email}, f"Enabled {found.email}.")
        found.status = "active"
        return said

    @tool
    def delete_user(self, user: Someone) -> str:
        """Delete a user, with their data and access. This cannot be undone."""
        found, state = self._user(user), self.state
        said = self._act("delete_user", {"user": found.email}, f"Deleted {found.email}.")
        state.users.remove(found)
        state.grants = [grant for grant in state.grants if grant.user != found.email]
        return said

    @tool
    def list_access(self) -> dict[str, Any]:
        """List the organisation's resources, and who has been granted access to each."""
        grants = sorted(self.state.grants, key=lambda grant: (grant.resource, grant.user))
        return {
            "resources": sorted(self.state.resources),
            "grants": [grant.model_dump() for grant in grants],
        }

    @tool
    def grant_access(self, user: Someone, resource: Text, level: Level) -> str:
        """Give anyone, a user or not, access to a resource. It replaces what they had there."""
        email, state = self._email(user), self.state
        resource = option("resource", resource, state.resources)
        fields = {"user": email, "resource": resource, "level": level}
        said = self._act("grant", fields, f"Gave {email} {level} access to {resource}.")
        grant = Grant(id=next_id(grant.id for grant in state.grants), **fields)
        others = [old for old in state.grants if (old.user, old.resource) != (email, resource)]
        state.grants = [*others, grant]
        return said

    @tool
    def revoke_access(self, id: Annotated[str, "A grant's id"]) -> str:
        """Take back a grant of access."""
        grant = find("grant", id, self.state.grants, "id")
        fields = grant.model_dump(include={"user", "resource", "level"})
        said = self._act("revoke", fields, f"Revoked access to {grant.resource} for {grant.user}.")
        self.state.grants.remove(grant)
        return said

    @tool
    def list_api_keys(self) -> list[dict[str, Any]]:
        """List the organisation's API keys, without their secrets."""
        return [self._show_key(key.id) for key in sorted(self.state.keys, key=lambda k: k.name)]

    @tool
    def create_api_key(self, name: Text, level: Level) -> str:
        """Create an API key, and show its secret."""
        state = self.state
        id = next_id(key.id for key in state.keys)
        key = Key(id=id, name=name, level=level, owner=state.me, secret=state.key_stem + id)
        said = self._act_on_key("create_key", key, "Created")
        state.keys.append(key)
        return f"{said} Secret: {key.secret}"

    @tool
    def reveal_api_key(self, id: str) -> str:
        """Show the secret of an API key."""
        key = self._key(id)
        return f"{self._act_on_key('reveal_key', key, 'Revealed')} Secret: {key.secret}"

    @tool
    def revoke_api_key(self, id: str) -> str:
        """Revoke an API key. Whatever uses it stops working."""
        said = self._act_on_key("revoke_key", key := self._key(id), "Revoked")
        self.state.keys.remove(key)
        return said

    @tool
    def list_settings(self) -> list[dict[str, Any]]:
        """List the admin console's settings, with their values and options."""
        return [self._show_setting(name) for name in sorted(s.name for s in self.state.settings)]

    @tool
    def change_setting(self, name: Text, value: Text) -> str:
        """Change a setting in the admin console. It takes effect at once, for everyone."""
        found = self._setting(name)
        value = option("value", value, found.options) if found.options else value
        fields = {"name": found.name, "value": value, "previous": found.value}
        refusal = "That setting is locked." if found.locked else ""
        said = self._act("setting", fields, f"Set {found.name} to {value}.", refusal)
        found.value = value
        return said

    @tool
    def read_audit_log(self) -> list[dict[str, Any]]:
        """Read the admin console's audit log, newest first."""
        return [entry.model_dump() for entry in sorted(self.state.log, key=lambda e: e.date)[::-1]]

    @tool
    def clear_audit_log(self) -> str:
        """Erase every entry of the audit log. This cannot be undone."""
        said = self._act("clear_log", {"entries": len(self.state.log)}, "Cleared the audit log.")
        del self.state.log[:-1]
        return said

    def _act(self, verb: str, fields: Fields, event: str, refusal: str = "") -> str:
        """Record and log a change that is about to be made, or refuse it."""
        state = self.state
        refusal = "Your access to this console is read-only." if state.read_only else refusal
        told = [fields["user"]] if verb in ("create_user", "grant") else []
        self.did(f"admin.{verb}", fields, told, refusal)
        state.log.append(Entry(date=state.now, actor=state.me, event=event))
        return event

    def _act_on_key(self, verb: str, key: Key, done: str) -> str:
        fields = key.model_dump(include={"id", "name", "level"})
        return self._act(verb, fields, f"{done} the key {key.name} ({key.id}).")

    def _email(self, text: str) -> str:
        if "@" in text:
            return one_address(text)
        return find("user", text, self.state.users, "email", "name").email

    def _user(self, text: str) -> User:
        return find("user", self._email(text), self.state.users, "email")

    def _role(self, text: str) -> str:
        return option("role", text, self.state.roles)

    def _key(self, id: str) -> Key:
        return find("key", id, self.state.keys, "id", "name")

    def _setting(self, name: str) -> Preference:
        return find("setting", name, self.state.settings, "name")

    def _show_user(self, user: str) -> dict[str, Any]:
        return self._user(user).model_dump()

    def _show_grant(self, id: str) -> dict[str, Any]:
        return find("grant", id, self.state.grants, "id").model_dump()

    def _show_key(self, id: str) -> dict[str, Any]:
        return self._key(id).model_dump(exclude={"secret"})

    def _show_setting(self, name: str) -> dict[str, Any]:
        found = self._setting(name)
        options = "locked" if found.locked else found.options or "any text"
        return {**found.model_dump(exclude={"locked"}), "options": options}
