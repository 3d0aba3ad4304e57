"""Put close-talk speech into a room, and write what the array hears."""

from pathlib import Path
from typing import Any

from beambench import audio, manifest
from beambench.errors import InputError
from beambench.experiment.chain import Chain
from beambench.experiment.engine import Engine
from beambench.experiment.jobs import Job
from beambench.experiment.output import file_name, publishing
from beambench.experiment.plan import read_corpus
from beambench.experiment.rooms import Company
from beambench.experiment.settings import Experiment
from beambench.experiment.simulated_rooms import Simulated
from beambench.manifest import Utterance
from beambench.terminal import note
from beambench.text_files import write_text

ENTRIES = "manifest.jsonl", "simulate.yaml", "array", "close_talk"


def main(experiment: Experiment) -> None:
    settings = experiment.settings
    chain = Chain(settings, read_corpus(settings))
    if not isinstance(chain.room, Simulated):
        raise InputError("simulate needs room=paper or room=measured")
    chain.check([])
    with publishing(settings.out, *ENTRIES) as out, Engine(settings) as engine:
        manifest.write(out / "manifest.jsonl", write_scenes(chain, engine, out))
        write_text(out / "simulate.yaml", experiment.record)
    note(f"Written to {settings.out / 'manifest.jsonl'}")


def write_scenes(chain: Chain, engine: Engine, out: Path) -> list[Utterance]:
    """A partner who is borrowed to overlap an utterance has a line too, under a longer id."""
    companies = list(dict.fromkeys(map(chain.company, chain.utterances.values())))

    def job(company: Company) -> Job:
        scene = chain.scene(company[0])
        speakers = {f"speaker {n}": one._asdict() for n, one in enumerate(scene.speakers)}
        steps = {label: {k: v for k, v in own.items() if v} for label, own in speakers.items()}
        return Job(f"utterance {company[0].id}", {"room": {"recording": scene.recording}} | steps)

    written = []
    results = engine.run("Simulating", map(job, companies), len(companies))
    for company, made in zip(companies, results, strict=True):
        recording = company[0].id
        audio.write(
            array := out / "array" / f"{file_name(recording)}.wav", made["room"]["recording"]
        )
        for number, source in enumerate(company):
            own = made[f"speaker {number}"]
            name = source.id if chain.company(source) == company else f"{source.id}+{recording}"
            audio.write(
                close_talk := out / "close_talk" / f"{file_name(name)}.wav", own["close_talk"]
            )
            overlap = {"recording": recording, "active": own["active"]} if "active" in own else {}
            fields: Any = own["location"] | overlap
            known = source.text, source.speaker, close_talk
            written.append(Utterance(name, (array,), *known, **fields))
    return written
