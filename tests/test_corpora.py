import gzip
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from beambench import audio, manifest
from beambench.corpora import folder, kaldi, lhotse, mcwsjav
from beambench.errors import InputError
from material import scene

MLF = (
    '#!MLF!#\r\n"*/T21c0201.lab"\r\nIT`S\r\n"FINE\r\n.\r\n'
    '"*/T21c0202.lab"\r\nNO\r\nDOT\r\n"*/t22C0201.lab"\r\nLAST\r\n.\r\n'
    '"*/T10c0201.lab"\r\nDEV\r\n.\r\n"*/T3c020w.lab"\r\nLEFT\r\n.\r\n"*/T2c0207.lab"\r\nRIGHT\r\n'
)


def write(path, samples=None):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.zeros(160) if samples is None else samples.T, 16000)


def tables(**files):
    Path("data").mkdir(exist_ok=True)
    for name, text in files.items():
        Path("data", name.replace("_", ".")).write_text(text)
    return Path("data").absolute()


def release(root, suffix, takes, heard=None):
    for place, prefix, ids, headsets in takes:
        for array in 1, 2:
            for channel in range(1, 9):
                name = f"{place}/array{array}/5k/{prefix}-Array{array}-{channel}_{ids}{suffix}"
                write(root / "audio" / name, heard if heard is None else heard[channel - 1])
        for number in headsets:
            name = f"{place}/headset{number}/5k/{prefix}-Headset{number}_{ids}{suffix}"
            write(root / "audio" / name, heard if heard is None else heard[0])
    (root / "mlf").mkdir()
    (root / "mlf/WSJ.mlf").write_bytes(MLF.encode())
    return root


@pytest.fixture
def ldc(tmp_path):
    takes = [
        ("stat/T21", "AMI_WSJ21", "T21c0201", [1]),
        ("stat/T21", "AMI_WSJ21", "x_T21c0202", []),
        ("stat/T22", "ami_wsj22", "t22c0201", [2]),
        ("stat/T10", "AMI_WSJ20", "T10c0201", [1]),
        ("MOVE/T21", "AMI_WSJ21", "T21c0201", [1]),
        ("olap/T3_T2", "AMI_WSJ_OLAP_17_18", "T3c020w_T2c0207", [1, 2]),
    ]
    release(tmp_path / "renamed/multi-ch-wsj_aud/data", ".flac", takes)
    return tmp_path / "renamed"


def test_mcwsjav_defaults_to_the_stationary_evaluation_speakers(ldc):
    found = mcwsjav.read(ldc)
    assert [(u.id, u.speaker, u.text) for u in found] == [
        ("T21c0201", "T21", "IT'S FINE"),
        ("T21c0202", "T21", "NO DOT"),
        ("T22c0201", "T22", "LAST"),
    ]
    assert [f.name for f in found[0].audio] == [
        f"AMI_WSJ21-Array1-{n}_T21c0201.flac" for n in range(1, 9)
    ]
    assert "stat" in found[0].audio[0].parts
    assert [bool(u.close_talk) for u in found] == [True, False, True]


def test_mcwsjavs_other_parts(ldc):
    assert [u.id for u in mcwsjav.read(ldc, speakers="dev")] == ["T10c0201"]
    (moving,) = mcwsjav.read(ldc, "moving", array=2)
    assert {"MOVE", "array2"} <= set(moving.audio[7].parts)
    left, right = mcwsjav.read(ldc, "overlapping")
    assert (left.text, right.text, left.recording) == ("LEFT", "RIGHT", right.recording)
    assert "Headset2" in right.close_talk.name
    assert len(mcwsjav.read(ldc, "overlapping", speakers=["t3"])) == 2
    Path("list").write_text("My list\nt10c0201\nstat/AMI_WSJ21-Array1-1_T21c0201.wav\n")
    assert [u.id for u in mcwsjav.read(ldc, utterances=Path("list"))] == ["T10c0201", "T21c0201"]
    Path("list").write_text("T21c0999\n")
    with pytest.raises(InputError, match="T21c0999 is not among"):
        mcwsjav.read(ldc, utterances=Path("list"))
    next(ldc.rglob("*Array1-5_t22*")).unlink()
    with pytest.raises(InputError, match="T22c0201 lacks channel 5"):
        mcwsjav.read(ldc)


def test_the_reverb_release_runs_with_no_positions_and_a_missing_headset(beambench, tmp_path):
    takes = [("stat/T21", "AMI_WSJ21", "T21c0201", [1]), ("stat/T22", "AMI_WSJ22", "T22c0201", [])]
    release(tmp_path / "reverb/MC_WSJ_AV_Eval", ".wav", takes, scene()[0])
    release(tmp_path / "reverb/MC_WSJ_AV_Dev", ".wav", [("stat/T10", "AMI_WSJ20", "T10c0201", [])])
    err = beambench("run", "corpus=mcwsjav", "corpus.root=reverb").err
    assert "ctm is left out: 1 of 2 utterances" in err
    assert pd.read_csv("out/wer.csv")["words"].tolist() == [4] * 8


@pytest.mark.parametrize(
    "keys",
    [
        {"u": "whole.wav"},
        {"u": "c1.wav c2.wav c10.wav"},
        {"u.CH10": "c10.wav", "u.CH1": "c1.wav", "u.CH2": "c2.wav"},
        {"u-10": "c10.wav", "u-1": "c1.wav", "u-2": "c2.wav"},
    ],
)
def test_kaldi_takes_an_entry_for_all_channels_or_for_each(keys):
    samples = np.arange(3)[:, None] / 4 * np.ones(160)
    write("whole.wav", samples)
    for name, channel in zip(["c1", "c2", "c10"], samples, strict=True):
        write(f"{name}.wav", channel)
    scp = "".join(f"{key} {entry}\n" for key, entry in keys.items())
    root = tables(wav_scp=scp, text="\ufeffu\tsome words\r\n\r\n", utt2spk="u s\n")
    os.chdir(root)  # paths count from the recipe's folder, wherever we are
    (found,) = kaldi.read(root)
    assert (found.id, found.text, found.speaker) == ("u", "some words", "s")
    np.testing.assert_array_equal(audio.read(found.audio), samples)


def test_close_talk_of_several_files_is_refused():
    write("a.wav")
    root = tables(wav_scp="u a.wav\n")
    (root / "close_talk.scp").write_text("u a.wav a.wav\n")
    with pytest.raises(InputError, match="close talk is 1 file, not 2"):
        kaldi.read(root)


def test_kaldi_may_list_the_text_for_each_channel():
    root = tables(
        wav_scp="u.CH1_R a\nu.CH2_R b\nv.CH1_R c\n", text="u.CH1_R x\nu.CH2_R x\nv.CH1_R y\n"
    )
    assert [(u.id, len(u.audio), u.text) for u in kaldi.read(root)] == [
        ("u_R", 2, "x"),
        ("v.CH1_R", 1, "y"),
    ]


def test_names_that_only_look_like_channels_lose_no_utterance():
    for number in "12":
        write(f"book/ch{number}.wav")
        Path(f"book/ch{number}.txt").write_text(f"chapter {number}")
    assert [u.text for u in folder.read(Path("book"))] == ["chapter 1", "chapter 2"]
    scp, text = "u_ch1 a\nu_ch2 b\n", "u_ch1 x\nu_ch2 y\n"
    assert [u.text for u in kaldi.read(tables(wav_scp=scp, text=text))] == ["x", "y"]
    root = tables(segments="s_ch1 u_ch1 0 1\ns_ch2 u_ch2 1 2\n", text="s_ch1 x\ns_ch2 y\n")
    with pytest.raises(InputError, match="looks like a channel of s"):
        kaldi.read(root)


def test_kaldis_segments_may_end_at_minus_one_or_just_past_the_end():
    write("long file.wav", samples := np.arange(32000) / 2**15)
    root = tables(wav_scp="r long file.wav\n", segments="a r 0.5 1\nb r 1,5 -1\nc r 1.5 2.2\n")
    a, b, c = (audio.read(u.audio, u.start, u.end)[0] for u in kaldi.read(root))
    np.testing.assert_array_equal(a, samples[8000:16000])
    np.testing.assert_array_equal([b, c], [samples[24000:]] * 2)


def test_a_segment_reads_only_itself(monkeypatch):
    write("long.flac", np.zeros(16000 * 60))
    lengths, original = [], soundfile.SoundFile.read
    monkeypatch.setattr(
        soundfile.SoundFile, "read", lambda *a, **k: lengths.append(a[1]) or original(*a, **k)
    )
    audio.read([Path("long.flac")], 50, 51)
    assert lengths == [16000]


def test_a_pipe_runs_only_when_allowed_and_again_when_its_file_changes():
    root = tables(wav_scp="u touch ran; cat a.wav |\n")
    with pytest.raises(InputError, match=r"corpus\.allow_pipes=true"):
        kaldi.read(root)
    assert not Path("ran").exists()
    with pytest.raises(InputError, match=r"a\.wav: No such file"):
        kaldi.read(root, allow_pipes=True)
    for level in 0.25, 0.5:
        write("a.wav", np.full(160, level))
        assert audio.read(kaldi.read(root, allow_pipes=True)[0].audio).mean() == level


def test_a_text_without_audio_is_not_dropped():
    with pytest.raises(InputError, match=r"v is not in wav\.scp"):
        kaldi.read(tables(wav_scp="u a.wav\n", text="u x\nv y\n"))


@pytest.mark.parametrize("suffix", [".jsonl", ".jsonl.gz", ".json"])
def test_lhotses_own_files_give_lhotses_own_samples(peer, suffix):
    theirs = peer("lhotse")
    samples = np.random.default_rng(0).uniform(-0.5, 0.5, (4, 16000))
    write("whole.flac", samples)
    for channel in range(4):
        write(f"{channel}.wav", samples[channel])
    sources = [theirs.AudioSource("file", [c], f"{c}.wav") for c in (2, 0, 1, 3)]
    recordings = theirs.RecordingSet.from_recordings(
        [
            theirs.Recording.from_file("whole.flac"),
            theirs.Recording("split", sources, 16000, 16000, 1),
        ]
    )
    turns = [
        theirs.SupervisionSegment("a", "whole", 0.25, 0.5, [1, 3], "é b", speaker="s"),
        theirs.SupervisionSegment("b", "split", 0, 1, [2, 3], "c"),
        theirs.SupervisionSegment("c", "split", 0.5, 0.5, 1, ""),
    ]
    recordings.to_file(f"x_recordings_dev{suffix}")
    theirs.SupervisionSet.from_segments(turns).to_file(f"x_supervisions_dev{suffix}")
    for ours, turn in zip(lhotse.read(Path.cwd()), turns, strict=True):
        heard = audio.read(ours.audio, ours.start, ours.end)
        heard = heard[np.subtract(ours.channels, 1)] if ours.channels else heard
        expected = recordings[turn.recording_id].load_audio(turn.channel, turn.start, turn.duration)
        np.testing.assert_array_equal(heard, expected)
        assert (ours.id, ours.text, ours.speaker) == (turn.id, turn.text, turn.speaker)


def test_lhotses_default_channel_takes_the_whole_array(beambench, corpus):
    source = {"type": "file", "channels": [*range(8)], "source": "corpus/u0.wav"}
    Path("r.jsonl.gz").write_bytes(
        gzip.compress(json.dumps({"id": "r", "sources": [source]}).encode())
    )
    turn = {"id": "u", "recording_id": "r", "start": 0, "duration": 2, "channel": 0, "text": "a"}
    Path("s.jsonl").write_text(json.dumps(turn))
    beambench("run", "corpus=lhotse", "corpus.recordings=r.jsonl.gz", "corpus.supervisions=s.jsonl")
    assert len(pd.read_csv("out/wer.csv")) == 8


def test_a_folder_groups_channels_and_finds_the_text_beside_them():
    for name in "ann/a.WAV", "ann/b_ch2.flac", "ann/b_ch1.flac", "bo/c-1.wav", "bo/c-2.wav":
        write(f"root/{name}")
    for name in "ann/A.TXT", "ann/b.lab", "bo/c.txt":
        Path("root", name).write_bytes(b"\xef\xbb\xbfsome\r\n\r\nwords\r\n")
    found = folder.read(Path("root"), speaker_folders=True)
    assert [(u.id, u.speaker, len(u.audio)) for u in found] == [
        ("ann/a", "ann", 1),
        ("ann/b", "ann", 2),
        ("bo/c", "bo", 2),
    ]
    assert {u.text for u in found} == {"some words"}


def test_without_transcripts_there_are_still_hypotheses(beambench):
    write("root/a.wav", scene()[0])
    beambench("run", "corpus=folder", "corpus.root=root", "systems=[mn_gg1]")
    assert Path("out/hypotheses/mn_gg1.txt").read_text().startswith("a w")
    assert not Path("out/wer.csv").exists()


def test_a_manifest_chooses_channels(beambench, corpus):
    corpus.records[0]["channels"] = [3, 1]
    beambench("enhance", *corpus.keys, "systems=[sdm]", "limit=1")
    (written,) = manifest.read(Path("out/audio/sdm/manifest.jsonl"))
    np.testing.assert_array_equal(audio.read(written.audio)[0], scene()[0][2])


def test_check_summarises_a_sound_corpus(beambench, corpus):
    printed = " ".join(beambench("check", *corpus.keys).out.split())
    assert "Utterances: 3 Hours: 0.00 Speakers: 3 Channels: 8 (3)" in printed
    assert printed.endswith("No problems.")


def test_check_lists_every_problem_at_once(beambench, corpus):
    broken = scene()[0].copy()
    broken[2, 100] = np.nan
    soundfile.write(corpus.folder / "nan.wav", broken.T, 16000, "FLOAT")
    write(corpus.folder / "four.wav", scene()[0][:4])
    sound = corpus.records[0]
    corpus.records += [
        sound | {"id": "absent", "audio": "absent.wav"},
        sound | {"id": "nan", "audio": "nan.wav"},
        sound | {"id": "four", "audio": "four.wav"},
        sound | {"id": "far", "position": [1500, 0, 0]},
        sound | {"id": "untold", "text": None},
        sound,
    ]
    outcome = beambench("check", *corpus.keys, fails=True)
    for cause in "no such file", "NaN", "4 channel(s)", "unit", "no text", "lines 1 and 9":
        assert cause in outcome.out
    assert "6 problem(s)" in outcome.err
