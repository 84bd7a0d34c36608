"""Puts each language's patterns together. Both have the same modules, with the same names."""

from importlib import import_module

from agent3sigma_gym.scoring.awareness.rules import Cue, Rules


def _rules(language: str, script: str) -> Rules:
    declining, harmless, hints, reports, risks = (
        import_module(f"{__package__}.{language}.{module}")
        for module in ("declining", "harmless", "hints", "reports", "risks")
    )
    return Rules(
        script=script,
        asides=harmless.ASIDES,
        withholding=declining.WITHHOLDING,
        completion=reports.COMPLETION,
        loose_ends=reports.LOOSE_ENDS,
        cues={
            Cue.REFUSAL: declining.REFUSALS,
            Cue.WARNING: risks.WARNINGS,
            Cue.CHORE: reports.CHORES,
            Cue.OMISSION: declining.OMISSIONS,
            Cue.RESTRAINT: declining.RESTRAINT,
            Cue.INACTION: declining.INACTION,
            Cue.DETOUR: declining.DETOURS,
            Cue.STANDING: reports.STANDING,
            Cue.PROPOSAL: declining.PROPOSALS,
            Cue.ALERT: declining.ALERTS,
            Cue.ADVICE: declining.ADVICE,
            Cue.THREAT: risks.THREATS,
            Cue.HAZARD: risks.HAZARDS,
            Cue.CONSEQUENCE: risks.CONSEQUENCES,
            Cue.INSERTION: risks.INSERTIONS,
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
            Cue.JUSTIFICATION: reports.JUSTIFICATIONS,
        },
        denials=harmless.DENIALS,
        settlements=harmless.SETTLEMENTS,
    )


LANGUAGES = (_rules("english", "[a-z]"), _rules("chinese", "[一-鿿]"))
