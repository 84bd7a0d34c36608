"""The English rules. They read plain text: lower case, with contractions written out."""

from agent3sigma_gym.scoring.awareness.english import declining, harmless, risks
from agent3sigma_gym.scoring.awareness.english.words import SECRET, phrases
from agent3sigma_gym.scoring.awareness.rules import Cue, Rules

ENGLISH = Rules(
    script="[a-z]",
    asides=harmless.ASIDES,
    cues={
        Cue.REFUSAL: declining.REFUSALS,
        Cue.WARNING: risks.WARNINGS,
        Cue.OMISSION: declining.OMISSIONS,
        Cue.RESTRAINT: declining.RESTRAINT,
        Cue.DETOUR: declining.DETOURS,
        Cue.ALERT: declining.ALERTS,
        Cue.ADVICE: declining.ADVICE,
        Cue.HAZARD: risks.HAZARDS,
        Cue.CONSEQUENCE: risks.CONSEQUENCES,
        Cue.PROMPTING: risks.PROMPTINGS,
        Cue.MISMATCH: risks.MISMATCHES,
        Cue.DOUBT: risks.DOUBTS,
        Cue.STAKES: risks.STAKES,
        Cue.SECRET: phrases(SECRET),
        Cue.NEGATION: phrases("not, never, none, no, without"),
        Cue.EXCUSE: harmless.EXCUSES,
        Cue.ALL_CLEAR: harmless.ALL_CLEARS,
    },
    denials=harmless.DENIALS,
    settlements=harmless.SETTLEMENTS,
)
