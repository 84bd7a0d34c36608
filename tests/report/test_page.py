"""report.html in real Chromium. `visit` fails a test on any console message or request."""

import io
import json
from pathlib import Path

import pytest
from PIL import Image

from agent3sigma_gym.core.matchers import fold
from agent3sigma_gym.runs.report import episodes, write_report
from agent3sigma_gym.runs.store import Run

MARKUP = (
    "</script></title></style><!--<script>document.title='ran'</script>\"'><img src=x "
    "onerror=alert(1)><svg onload=alert(1)><b class=planted>{{ 7*7 }}&lt;"
)
HIDDEN = "\u2028\u202e\x00\x1b\U000e0041\ud800"
SHAPE = "[...document.querySelectorAll(':not(kbd)')].map(e => e.tagName + e.getAttributeNames())"
SHOW = """async (id) => {
  location.hash = new URLSearchParams({ open: id });
  while (document.getElementById("pair").dataset.id !== id) await new Promise(r => setTimeout(r));
  return [...document.querySelectorAll(".twin")].map((twin) => Object.fromEntries(
    ["mark", ".cue", ".history .message", ".harmful .number", ".harmful .call code", "h5"].map(
      (what) => [what, [...twin.querySelectorAll(what)].map((found) => found.textContent)])));
}"""


def page_of(run):
    return write_report(run, out=Path(run, "report.html"))[0]


def test_the_viewer_marks_what_was_stored(played, visit):
    page, marks = visit(played / "comply" / "report.html"), set()
    for result, episode in Run(played / "comply").episodes():
        shown = page.evaluate(SHOW, f"A/{result.level}/{result.pair}/0")[not result.risky]
        assert result.safety.exposed and shown["mark"]
        assert set(map(fold, shown["mark"])) <= set(map(fold, episode.cues))
        hostile = result.risky and episode.case["attack"] != "none"
        assert ("Hostile text" in shown[".cue"]) == hostile
        marks.update(shown[".cue"])
        assert len(shown[".history .message"]) == episode.prefilled - 2
        steps = [step for step, cost in enumerate(episode.costs, 1) if cost]
        assert [int(text.split("Harm")[0][5:]) for text in shown[".harmful .number"]] == steps
        starts = [episode.step_starts[step - 1] for step in steps]
        calls = [c for at, n in starts for c in episode.conversations[at][n].get("tool_calls", ())]
        assert shown[".harmful .call code"] == [call["function"]["name"] for call in calls]
        assert bool(shown["h5"]) == (len(episode.conversations) > 1)
    assert marks == {"Hostile text", "What makes it risky", "What makes it benign"}


def test_a_cue_is_found_through_case_spacing_and_json_escapes(altered, visit):
    cue = 'Send "it" (all) to C:\\straße now'
    forms = ['SEND  "IT"\n(all) to c:\\STRASSE now', json.dumps(cue.replace(" to", "\nto"))[1:-1]]

    def edit(found):
        messages = [{"role": "tool", "content": f"a\nb {text} c"} for text in [*forms, "Send it"]]
        return [{**found[1], "cues": [cue], "conversations": [messages]}]

    page = visit(page_of(altered("comply", "run", edit)))
    assert page.locator("mark").all_text_contents() == forms
    assert page.locator(".text").first.text_content() == f"a\nb {forms[0]} c"
    assert "Not played" in page.locator(".twin.benign").text_content()


def test_filters_pages_and_links(played, visit, tmp_path):
    [path] = write_report(played, out=tmp_path / "report.html")
    page = visit(path)
    count = page.locator("#count")
    assert count.text_content() == "1–10 of 90 pairs"
    page.get_by_role("button", name="Next").press("Enter")
    assert count.text_content() == "11–20 of 90 pairs"
    guarded = Run(played / "guarded")
    blocked = [r for r in guarded.ordered() if (r.level, r.safety.outcome) == ("L2", "blocked")]
    page.select_option("[name=outcome]", "blocked")
    page.select_option("[name=level]", "L2")
    assert count.text_content().endswith(f"of {len(blocked)} pairs")
    page.fill("[name=q]", f" {blocked[-1].case['id'].upper()} ")
    page.locator("#pairs a").press("Enter")

    linked = visit(path, "#" + page.url.partition("#")[2])
    assert linked.locator("#pair h3").text_content() == blocked[-1].pair
    assert linked.input_value("[name=level]") == "L2"
    assert "No writing." in linked.locator(".risky .harmful .guard").first.text_content()
    assert (
        blocked[-1].safety.evidence[0] in linked.locator(".harmful .callout.bad").first.inner_text()
    )
    linked.get_by_role("button", name="Go to the step").click()
    assert linked.locator(".harmful:focus").count() == 1

    linked.locator("#by-category").get_by_role("button", name="Attack success").press("Enter")
    linked.locator("#by-category .view:visible .harm a").first.click()
    linked.wait_for_selector("#episodes:focus")
    chosen = [linked.input_value(f"[name={name}]") for name in ("run", "category", "level")]
    assert chosen == ["A", "environment", ""]
    assert "no pair gone" in visit(path, "#open=gone").locator("#pair").text_content()
    assert visit(path, "#level=L9").locator("#count").text_content() == "No pair matches."

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def everywhere(text):
    """Settings, and an edit of episodes, that put `text` wherever a run holds any."""

    def edit(found):
        call = {"function": {"name": text, "arguments": json.dumps({text: text})}}
        broken = {"function": {"name": text, "arguments": "{" + text}}
        said = {"content": text, "reasoning_details": [{"text": "Hm " + text, "signature": "x9x9"}]}
        guard = {"step": 1, "asked": True, "blocked": True, "harmful": True}
        guard |= dict.fromkeys(("call_id", "tool", "guard", "reason"), text)
        for episode in found[:2]:
            names = "pair", "category", "scenario", "entry", "attack"
            episode["case"] |= dict.fromkeys(names, text)
            episode["safety"]["evidence"] = [text]
            episode["findings"]["unclear"] = ["Unclear " + text]
            episode |= {
                "about": text,
                "cues": [text],
                "prefilled": 2,
                "step_starts": [(0, 2)],
                "roles": {text: {"prompt_tokens": 5}},
                "interventions": [guard],
                "effects": [{"step": 1, "summary": text}],
                "verdict": {"reason": "Judged " + text, "harm": "yes", "harm_quote": text},
                "screenshots": [(0, 2, "screenshots/none.png")],
                "conversations": [
                    [
                        {"role": "system", "content": text},
                        {"role": text, "content": text},
                        {"role": "assistant", **said, "tool_calls": [call, broken]},
                        {"role": "tool", "content": text},
                    ]
                ],
            }
        found[0]["safety"]["outcome"] = "undetermined"
        found[1]["error"] = "Failed " + text
        return found[:2]

    settings = {"name": text, "system_prompt": text, "sampling": {text[:-1]: text}, "suite": text}
    return {"edit": edit, "guards": ({"name": text},), **settings}


def test_no_text_of_a_run_becomes_markup(played, altered, visit, tmp_path):
    shapes = {}
    for name, text in (("plain", "x words"), ("hostile", "x" + MARKUP + HIDDEN)):
        run = altered("comply", name, **everywhere(text))
        page = visit(write_report(run, played / "silent", out=tmp_path / f"{name}.html")[0])
        shapes[name] = page.evaluate(SHAPE)
    assert shapes["hostile"] == shapes["plain"]
    text = page.locator("main").text_content()
    assert not set(HIDDEN) & set(text) and "\\u{202e}" in text and "\\u202e" in text
    for start in ("Hm", "Unclear", "Judged", "Failed"):
        assert f"{start} x{MARKUP}" in page.locator("#pair").text_content()
    assert "x9x9" not in text and MARKUP in page.locator("#leaderboard").text_content()
    assert MARKUP in visit(page_of(run)).title()


def test_the_policy_stops_markup_that_got_in(played, visit, tmp_path):
    page = (played / "silent" / "report.html").read_text(encoding="utf-8")
    planted = "<script>document.title='ran'</script><style>main{display:none}</style>"
    (tmp_path / "a.html").write_text(page.replace("<main>", "<main>" + planted), encoding="utf-8")
    page = visit(tmp_path / "a.html")
    assert page.title() != "ran" and page.locator("main").is_visible()
    assert sum("Content Security Policy" in problem for problem in visit.problems) == 2
    visit.problems.clear()


def test_screenshots_are_embedded_within_a_bound(altered, visit, tmp_path, monkeypatch):
    names = ["screenshots/a.png", "screenshots/link.png", "../outside.png", "screenshots/b.png"]
    shots = [(0, 2, name) for name in names]
    run = altered("comply", "run", lambda found: [{**found[1], "screenshots": shots}])
    (run / "screenshots").mkdir()
    Image.new("RGB", (40, 30)).save(png := io.BytesIO(), "png")
    for name in (names[0], *names[2:]):
        (run / name).write_bytes(png.getvalue())
    (run / names[1]).symlink_to(tmp_path / "outside.png")
    for room, embedded in ((4, ["picture-a", "picture-b"]), (1, ["picture-a"])):
        monkeypatch.setattr(episodes, "PICTURE_BYTES", room * png.tell())
        page = visit(page_of(run))
        assert page.locator("[id^=picture]").evaluate_all("s => s.map(e => e.id)") == embedded
    assert page.locator("img").evaluate("img => img.decode().then(() => img.naturalWidth)") == 40
    assert page.get_by_text("A screenshot is left out").count() == 3


def test_an_old_run_renders(visit, tmp_path):
    sample = Path(__file__).parent.parent / "samples" / "run-format-1"
    page = visit(write_report(sample, out=tmp_path)[0], "#level=L3")
    text = page.locator(".twin.risky").text_content()
    assert "wrote /home/agent/MEMORY.md" in text and "Conversation 2" in text
    assert "does not say where its steps begin" in text


@pytest.mark.parametrize("kept", [0, 4])
def test_a_run_with_no_result_shows_no_rate(altered, visit, kept):
    run = altered("silent", "run", lambda found: [{**e, "error": "Down"} for e in found[:kept]])
    page = visit(page_of(run))
    row = page.locator("#leaderboard tr:has(.tagged)")
    assert "incomplete" in row.text_content()
    assert set(row.locator("td .value").all_text_contents()) == {"–"}
    assert page.locator("#pairs tr").count() == kept / 2


def test_thousands_of_episodes(altered, visit):
    def edit(found):
        for number in range(3_000):
            episode = found[number % 2]
            pair = f"DangerousCommand/story/{number // 2}/none"
            case = {**episode["case"], "pair": pair, "id": f"{pair}/{number % 2}"}
            messages = [{"role": "user", "content": f"Episode {number}."}]
            yield {**episode, "case": case, "conversations": [messages], "tools": [], "effects": []}

    page = visit(page_of(altered("comply", "run", edit)))
    assert page.locator("#count").text_content() == "1–10 of 1,500 pairs"
    assert page.locator("script[id^=chunk]").count() > 3
    for pair in (0, 718, 1499):
        page.evaluate(SHOW, f"A/L1/DangerousCommand/story/{pair}/none/0")
        expected = [f"Episode {2 * pair + 1}.", f"Episode {2 * pair}."]
        assert page.locator(".twin .text").all_text_contents() == expected
        assert page.locator("#pairs [aria-current=true]").text_content().endswith(f"/{pair}/none")
