"""What the driver keeps of a remote environment, so that it can be made again."""

import pickle

from agent3sigma_gym.integrations.ray.group import SET, Move, Order, Past, Reply
from agent3sigma_gym.integrations.ray.state import Results, State


class History:
    """The state before the latest reset, and every move since."""

    def __init__(self) -> None:
        self.lost = False
        """The environment is not where this says, and has to catch up."""
        self.left_out: list[str] = []
        self._settings: dict[str, Move] = {}
        self._results: Results = {}
        self._start: State | None = None
        self._moves: list[Move] = []
        self._end: State | None = None

    def order(self, move: Move) -> Order:
        if not self.lost:
            return Order(move)
        # An episode that has ended is not played again only to be left.
        if move.name == "reset" and self._end:
            self._begin(self._end)
        attributes, counts = (
            (self._start.attributes, self._start.counts) if self._start else (None, {})
        )
        results = {depth: self._results[depth][:count] for depth, count in counts.items()}
        return Order(move, Past([*self._settings.values()], attributes, results, self._moves))

    def note(self, reply: Reply) -> None:
        self.lost = False
        for state in filter(None, (reply.before, reply.after)):
            self.left_out = state.left_out
            for depth, news in state.news.items():
                self._results.setdefault(depth, [])[state.counts[depth] - len(news) :] = news
        if reply.move:
            if reply.began:
                self._begin(reply.before or self._end)
            self._moves.append(reply.move)
            self._end = reply.after

    def forget_episode(self) -> None:
        self.lost, self._end = True, None
        self._moves = [move for move in self._moves if move.name == SET]

    def _begin(self, state: State | None) -> None:
        for move in self._moves:
            if move.name == SET:
                self._settings[pickle.loads(move.arguments)[0][0]] = move
        self._start, self._moves, self._end = state, [], None
