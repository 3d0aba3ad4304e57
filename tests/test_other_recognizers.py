import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from beambench.corpora import demo
from beambench.recognizers.pretrained import Wav2Vec2, Whisper
from beambench.scoring.counts import count_errors
from beambench.text_files import write_table
from material import PLUGINS, demo_speech

PROGRAM = """
import sys, wave
answer = open(sys.argv[2], "w") if sys.argv[2:] else sys.stdout
for line in open(sys.argv[1]):
    key, path = line.rstrip().split(maxsplit=1)
    if key != "u1":
        print(key, "w0 w1", wave.open(path).getframerate(), file=answer)
"""


@pytest.mark.parametrize(
    ("kind", "model"), [(Whisper, "openai/whisper-tiny"), (Wav2Vec2, "facebook/wav2vec2-base-960h")]
)
def test_pretrained_models_hear_the_demo(peer, kind, model):
    peer("transformers")
    recognizer = kind(model)
    heard = recognizer.transcribe(demo_speech(0) / 100)
    assert count_errors([demo.read()[0].text], [heard], "english")[0, 1:].sum() <= 1
    noise = np.random.default_rng(0).standard_normal(16000).astype(np.float32)
    assert len(recognizer.transcribe(noise).split()) <= 12


@pytest.mark.parametrize("arguments", ["", "{wav_scp} {text}"])
def test_a_program_gets_a_wav_scp_and_its_missing_lines_count(beambench, corpus, arguments):
    Path("my asr.py").write_text(PROGRAM)
    corpus.records[0]["id"] = "$(touch ran); a"
    command = f"recognizer.command={sys.executable} 'my asr.py' {arguments}"
    keys = "run", *corpus.keys, "systems=[ds]", "recognizer=command", command
    keys += ("scoring.normalize=none",)
    assert "1 hypotheses are missing" in beambench(*keys).out
    assert pd.read_csv("out/wer.csv")[["errors", "missing"]].to_numpy().tolist() == [[14, 1]]
    assert "a w0 w1 16000" in Path("out/hypotheses/ds.txt").read_text()
    assert not Path("ran").exists()
    Path("my asr.py").write_text(PROGRAM.replace("w0 w1", "w0 w1 w2"))
    beambench(*keys)
    assert pd.read_csv("out/wer.csv")["errors"].tolist() == [12]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("absent-program", "no such program"),
        ("sh -c 'echo out of memory >&2; exit 3'", "status 3: out of memory"),
        ("echo loading", "'loading', which is not an id"),
        ("true", "no lines"),
    ],
)
def test_a_failing_program_gives_one_line(refusal, corpus, command, cause):
    keys = "systems=[sdm]", "recognizer=command", f"recognizer.command={command}"
    assert cause in refusal("run", *corpus.keys, *keys)


def test_a_users_class_needs_no_yaml(beambench, corpus):
    keys = "--config-dir", PLUGINS, "recognizer._target_=stand_ins.Levels", "systems=[sdm]"
    assert beambench("run", *corpus.keys, *keys).calls == {"transcribe": 3}


def test_sclite_reads_our_trn_files_and_differs_only_by_its_weights(beambench, sctk):
    random, words = np.random.default_rng(0), np.array([*"abcdefg", "(h)", "{i"])
    references = {f"u({n})": random.choice(words, random.integers(12)) for n in range(1000)}
    hypotheses = {
        name: [
            w
            for word in text
            for w in [[word], [], random.choice(words, 2)][max(0, random.integers(-3, 3))]
        ]
        for name, text in references.items()
    }
    for file, texts in ("ref", references), ("hyp", hypotheses):
        write_table(Path(file), {name: " ".join(text) for name, text in texts.items()})
    beambench("score", "ref=ref", "hyp=hyp", "scoring.normalize=none")
    files = "-r out/trn/hyp.ref.trn trn -h out/trn/hyp.hyp.trn trn"
    report = subprocess.check_output(
        f"sctk sclite {files} -i spu_id -o pra stdout".split(), text=True
    )
    theirs = np.array(re.findall(r"#I\) (\d+) (\d+) (\d+) (\d+)", report), int)
    ours = count_errors(
        *([" ".join(t[n]) for n in sorted(t)] for t in (references, hypotheses)), "none"
    )
    assert ours[:, 1:].sum() == pd.read_csv("out/wer.csv")["errors"].item()
    np.testing.assert_array_equal(theirs[:, :3].sum(axis=1), ours[:, 0])
    # We find the fewest edits. sclite finds the cheapest, at 4 for a substitution and 3 for others.
    assert np.all(ours[:, 1:].sum(axis=1) <= theirs[:, 1:].sum(axis=1))
    assert np.all(theirs[:, 1:] @ [4, 3, 3] <= ours[:, 1:] @ [4, 3, 3])
    assert theirs[:, 1:].sum() == pytest.approx(ours[:, 1:].sum(), rel=0.01)
