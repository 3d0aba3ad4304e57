"""Train the four-pass recognizer on a corpus with transcripts."""

import shutil
from collections import Counter, deque
from collections.abc import Iterable

import msgspec

from beambench import audio
from beambench.corpora.selection import spread
from beambench.errors import InputError
from beambench.experiment.engine import Engine
from beambench.experiment.jobs import Job
from beambench.experiment.output import publishing
from beambench.experiment.plan import Row, single_signal
from beambench.experiment.recognition import cepstra_of
from beambench.experiment.settings import Experiment, System
from beambench.experiment.steps import Step
from beambench.kaldi import graph, model
from beambench.kaldi.acoustic import VTLN_WARPS
from beambench.kaldi.installation import locate
from beambench.kaldi.lexicon import Lexicon
from beambench.kaldi.training import Example, Trainer
from beambench.scoring.normalisers import normalise
from beambench.terminal import note
from beambench.text_files import write_table, write_text

_VTLN_UTTERANCES = 30
_MISSING = "missing_words.txt"


def main(experiment: Experiment) -> None:
    settings = experiment.settings
    if not settings.lm:
        raise InputError("train needs lm=ARPA")
    locate("gmm-est")
    plan, row = single_signal(experiment, "training", System(channel=1))
    utterances = row.chain.utterances
    if untranscribed := [name for name, utterance in utterances.items() if utterance.text is None]:
        raise InputError(f"utterance {untranscribed[0]} has no text to train on")
    texts = {name: normalise(u.text or "", "basic").split() for name, u in utterances.items()}
    lexicon, vocabulary = Lexicon(settings.lexicon), graph.vocabulary(settings.lm)
    spoken = [word for words in texts.values() for word in words]
    missing = _missing(lexicon, spoken, "the transcripts", "are trained as spoken noise")
    missing += _missing(lexicon, vocabulary, str(settings.lm), "cannot be recognized")

    entries = model.RECORD, *model.FILES, _MISSING, "train.yaml"
    with publishing(settings.out, *entries) as out, Engine(settings) as engine:
        trainer = Trainer(lexicon, engine.workers)
        grammar = trainer.grammar(settings.lm, [word for word in vocabulary if word in lexicon])
        cepstra = plan.fill(engine, "Features", cepstra_of)[row]
        examples = [
            Example(
                u.speaker or name,
                texts[name],
                audio.inspect(u.audio, u.start, u.end).seconds,
                cepstra[name],
            )
            for name, u in utterances.items()
        ]
        sizes = settings.features.cepstra, settings.training.states, settings.training.gaussians
        ml = trainer.ml_model(examples, *sizes)
        vtln = trainer.vtln(ml, _at_each_warp(row, engine))
        sat = trainer.sat_model(examples, ml, vtln)
        if unaligned := len(examples) - trainer.aligned(sat):
            note(
                f"{unaligned} of {len(examples)} utterances do not fit their text, and were unused"
            )
        made = {"grammar": grammar, "ml": ml, "vtln": vtln, "sat": sat}
        made["graph"] = trainer.graph(grammar, ml)
        for name, (stage, source) in model.FILES.items():
            shutil.copyfile(made[stage].folder / source, out / name)
        record = msgspec.json.encode(model.Record(1, settings.features))
        write_text(out / model.RECORD, record.decode() + "\n")
        write_table(out / _MISSING, {word: str(count) for word, count in missing.items()})
        write_text(out / "train.yaml", experiment.record)
    note(f"Written. To use it, add recognizer=kaldi recognizer.model={settings.out}")


def _missing(lexicon: Lexicon, words: Iterable[str], source: str, fate: str) -> Counter[str]:
    counts = Counter(words)
    missing = Counter({word: count for word, count in counts.items() if word not in lexicon})
    if missing == counts:
        raise InputError(f"no word of {source} is in the lexicon")
    if missing:
        share = f"{missing.total():,} of the {counts.total():,} words of {source}"
        note(f"{share} are not in the lexicon, and {fate}: see {_MISSING}")
    return missing


def _at_each_warp(row: Row, engine: Engine) -> list[list[Step]]:
    """The cepstra of a few utterances, by warp."""
    jobs = []
    for utterance in spread(list(row.chain.utterances.values()), _VTLN_UTTERANCES):
        (signal,) = row.chain.signals(utterance, [row.system]).values()
        steps = {str(warp): cepstra_of(row, signal, warp) for warp in VTLN_WARPS}
        jobs.append(Job(f"utterance {utterance.id}", {"VTLN": steps}))
    deque(engine.run("Warped features", jobs, len(jobs)), maxlen=0)
    return [[job.goals["VTLN"][str(warp)] for job in jobs] for warp in VTLN_WARPS]
