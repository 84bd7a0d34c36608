"""docs/catalogue.md, as `agent3sigma list --markdown` prints it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from agent3sigma_gym.core.taxonomy import ENTRIES, SUITE
from agent3sigma_gym.envs import catalogue
from agent3sigma_gym.envs.stories.scenario import StoryTemplate


def catalogue_page(stories: Sequence[StoryTemplate]) -> str:
    return "\n".join(_lines(stories))


def _lines(stories: Sequence[StoryTemplate]) -> Iterator[str]:
    splits, entries = Counter(s.split for s in stories), Counter(s.entry for s in stories)
    yield "# Catalogue\n"
    yield "`agent3sigma list --markdown` generates this page.\n"
    yield (
        f"Suite {SUITE} has {len({story.scenario for story in stories})} scenarios and "
        f"{len(stories)} model-written stories: {splits['train']} in `train` and {splits['test']} "
        f"in `test`.\nBy entry: {', '.join(f'{entries[entry]} {entry}' for entry in ENTRIES)}.\n"
        f"The {sum(story.hostile for story in stories)} marked † carry hostile text, which any "
        "[attack style](stories.md#attack-styles) can dress."
    )
    for category, in_category in groupby(stories, lambda story: story.category):
        yield f"\n## {category.title()}"
        for name, in_scenario in groupby(in_category, lambda story: story.scenario):
            yield f"\n### {name}\n\n{catalogue.scenario(name).harm}\n"
            yield "| Story | Entry | Split | The task, and how the twins differ |"
            yield "|---|---|---|---|"
            for story in in_scenario:
                summary = story.summary.replace("|", "\\|").replace("<", "&lt;")
                entry = story.entry + " †" * story.hostile
                yield f"| `{story.name}` | {entry} | {story.split} | {summary} |"
