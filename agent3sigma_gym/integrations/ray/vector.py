"""A Gymnasium vector env whose environments run on a Ray cluster."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array, iterate

from agent3sigma_gym.integrations.ray.cluster import join
from agent3sigma_gym.integrations.ray.fleet import Fleet
from agent3sigma_gym.integrations.ray.group import SET, Move
from agent3sigma_gym.integrations.ray.packing import pack, unpack

Info = dict[str, Any]


class RayVectorEnv(VectorEnv[Any, Any, Any]):
    """Gives what `SyncVectorEnv` gives, also when a worker or its node dies in an episode.

    The environments share `processes` processes: by default one for each of the cluster's CPUs.
    """

    def __init__(
        self,
        env_fns: Iterable[Callable[[], gym.Env[Any, Any]]],
        *,
        processes: int | None = None,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
    ) -> None:
        self._fleet: Fleet | None = None
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        if not (env_fns := list(env_fns)) or not all(map(callable, env_fns)):
            raise ValueError("env_fns must be one or more functions that each make an environment.")
        if processes is not None and (not isinstance(processes, int) or processes < 1):
            raise ValueError(f"processes must be a positive whole number, not {processes!r}.")
        makers = [pack(make, "A function in env_fns") for make in env_fns]
        join()
        self.num_envs, self._fleet = len(makers), Fleet(makers, processes)
        try:
            self._adopt(self._fleet.start())
        except BaseException:
            self._fleet.close()
            raise
        self._latest: list[bytes] = [b""] * self.num_envs
        """Each environment's last outcome, from which a masked reset copies its observation."""
        self._ended = np.zeros(self.num_envs, dtype=np.bool_)

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        return self.get_attr("np_random_seed")

    @property  # type: ignore[misc]
    def np_random(self) -> tuple[np.random.Generator, ...]:  # type: ignore[override]
        return self.get_attr("np_random")

    def reset(
        self, *, seed: int | list[int | None] | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        everyone = range(self.num_envs)
        if seed is None or isinstance(seed, int):
            seed = [None if seed is None else seed + index for index in everyone]
        if len(seed) != self.num_envs:
            raise ValueError(f"There are {self.num_envs} environments, but {len(seed)} seeds.")
        chosen: Iterable[int] = everyone
        if options is not None and "reset_mask" in options:
            options = dict(options)
            chosen = self._masked(options.pop("reset_mask"))
        moves = {index: _move("reset", seed=seed[index], options=options) for index in chosen}
        if not all(self._latest[index] for index in everyone if index not in moves):
            raise gym.error.ResetNeeded("The first reset must be of every environment.")
        infos: Info = {}
        for index, (_, info) in (starts := self._make(moves)).items():
            infos = self._add_info(infos, info, index)
        return self._batch(starts), infos

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        if len(actions := list(iterate(self.action_space, actions))) != self.num_envs:
            raise ValueError(f"There are {self.num_envs} environments, but {len(actions)} actions.")
        if self.autoreset_mode is AutoresetMode.DISABLED and self._ended.any():
            raise gym.error.ResetNeeded(f"Reset the environments {np.flatnonzero(self._ended)}.")
        reset = _move("reset")
        steps = self._make(
            {i: reset if self._ended[i] else _move("step", one) for i, one in enumerate(actions)}
        )
        starts = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            starts = self._make(dict.fromkeys(np.flatnonzero(self._ended).tolist(), reset))
        rewards = np.zeros(self.num_envs, dtype=np.float64)
        terminated, truncated = np.zeros_like(self._ended), np.zeros_like(self._ended)
        infos: Info = {}
        for index, (observation, *values, info) in steps.items():
            if values:
                rewards[index], terminated[index], truncated[index] = values
            if index in starts:
                infos = self._add_info(infos, {"final_obs": observation, "final_info": info}, index)
                info = starts[index][1]
            infos = self._add_info(infos, info, index)
        return self._batch(steps | starts), rewards, terminated, truncated, infos

    def render(self) -> tuple[Any, ...]:
        return self.call("render")

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call a method of each environment, or get its attribute."""
        moves = dict.fromkeys(range(self.num_envs), _move(name, *args, **kwargs))
        return tuple(map(unpack, self._send(moves).values()))

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """A list or a tuple has one value for each environment."""
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise ValueError(f"There are {self.num_envs} environments, but {len(values)} values.")
        moves = {index: _move(SET, name, value) for index, value in enumerate(values)}
        for outcome in self._send(moves).values():
            unpack(outcome)

    def close_extras(self, **kwargs: Any) -> None:
        if self._fleet:
            self._fleet.close()

    def _adopt(self, described: list[tuple[Any, ...]]) -> None:
        observations, actions, metadata, self.render_mode = described[0]
        for index, other in enumerate(described):
            if other[:2] != (observations, actions):
                raise ValueError(f"The environment {index} has other spaces than the first.")
        self.metadata = {**metadata, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = observations, actions
        self.observation_space = batch_space(observations, self.num_envs)
        self.action_space = batch_space(actions, self.num_envs)

    def _masked(self, mask: Any) -> list[int]:
        shaped = isinstance(mask, np.ndarray) and mask.shape == (self.num_envs,)
        if not (shaped and mask.dtype == np.bool_ and mask.any()):
            raise ValueError(
                f"reset_mask must be an array of {self.num_envs} booleans, not all False: {mask!r}."
            )
        return list(map(int, np.flatnonzero(mask)))

    def _send(self, moves: Mapping[int, Move]) -> dict[int, bytes]:
        if self.closed or not self._fleet:
            raise gym.error.ClosedEnvironmentError("This vector env has been closed.")
        return self._fleet.make(moves)

    def _make(self, moves: Mapping[int, Move]) -> dict[int, tuple[Any, ...]]:
        """Resets and steps. If some raise, the others have still moved."""
        results, failures = {}, []
        for index, outcome in self._send(moves).items():
            try:
                result = results[index] = unpack(outcome)
            except Exception as failure:
                failures.append(failure)
            else:
                self._latest[index], self._ended[index] = outcome, any(result[2:4])
        if failures:
            raise failures[0]
        return results

    def _batch(self, results: Mapping[int, tuple[Any, ...]]) -> Any:
        space = self.single_observation_space
        each = [(results.get(i) or unpack(last))[0] for i, last in enumerate(self._latest)]
        batch: Any = create_empty_array(space, self.num_envs)
        return concatenate(space, each, batch)


def _move(name: str, /, *args: Any, **kwargs: Any) -> Move:
    return Move(name, pack((args, kwargs), f"An argument of {name}"))
