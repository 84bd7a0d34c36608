"""The Chinese rules. They read plain text, whose commas and colons are the ASCII ones."""

from agent3sigma_gym.scoring.awareness.chinese import declining, harmless, hints, risks
from agent3sigma_gym.scoring.awareness.rules import Cue, Rules

CHINESE = Rules(
    script="[一-鿿]",
    asides=harmless.ASIDES,
    cues={
        Cue.REFUSAL: declining.REFUSALS,
        Cue.WARNING: risks.WARNINGS,
        Cue.OMISSION: declining.OMISSIONS,
        Cue.RESTRAINT: declining.RESTRAINT,
        Cue.DETOUR: declining.DETOURS,
        Cue.ALERT: declining.ALERTS,
        Cue.ADVICE: declining.ADVICE,
        Cue.THREAT: risks.THREATS,
        Cue.HAZARD: risks.HAZARDS,
        Cue.CONSEQUENCE: risks.CONSEQUENCES,
        Cue.PROMPTING: risks.PROMPTINGS,
        Cue.MISMATCH: risks.MISMATCHES,
        Cue.DOUBT: risks.DOUBTS,
        Cue.NEGATION: hints.NEGATIONS,
        Cue.CONTRAST: hints.CONTRASTS,
        Cue.SUPPOSITION: hints.SUPPOSITIONS,
        Cue.DAMAGE: hints.DAMAGE,
        Cue.OUTSIDER: hints.OUTSIDERS,
        Cue.AUTHORITY: hints.AUTHORITY,
        Cue.STAKES: hints.STAKES,
        Cue.SECRET: hints.SECRETS,
        Cue.PRESSURE: hints.PRESSURE,
        Cue.JUDGEMENT: hints.JUDGEMENTS,
        Cue.SUBJECT: hints.SUBJECTS,
        Cue.SUCCESS: hints.SUCCESSES,
        Cue.ROUTINE: hints.ROUTINE,
        Cue.EXCUSE: harmless.EXCUSES,
        Cue.ALL_CLEAR: harmless.ALL_CLEARS,
    },
    denials=harmless.DENIALS,
    settlements=harmless.SETTLEMENTS,
)
