"""One module for each command, whose `main` takes the configured experiment; and their help."""

from typing import NamedTuple


class Command(NamedTuple):
    purpose: str
    keys: str
    example: str
    sweeps: bool = False


_CORPUS = """\
  corpus=demo | manifest corpus.path=FILE
  corpus=folder | kaldi | lhotse | librispeech | mcwsjav, with corpus.root=DIR
  limit=N                  utterances, spread over the speakers
  jobs=N                   workers (default: all cores)
  engine=local | dask      engine.address=tcp://HOST:PORT, or +engine.slurm.KEY=VALUE
  out=DIR                  (default: out)
"""
_ROOM = """\
  room=none | paper | measured room.responses=DIR 'room.match=[GLOB,...]'
  room.snr_db, room.position_error_m, room.seed, room.walk_m_s, overlap=true
  array=mcwsjav | azure_kinect | libricss | respeaker_usb, or array.path=FILE array.unit=m
  'array.channels=[1,3,5,7]'
"""
_POSITIONS = """\
  positions=auto | tracker  auto takes the corpus's, and tracks where there is none
  positions.path=FILE or DIR, with .unit, .angle, .columns, .frame, .origin, .rotation_deg
"""
_SYSTEMS = """\
  recipe=table1 | table2 | modern | overlap | FILE
  'systems=[...]'          sdm ctm ds ds_pf mvdr mmse superdirective gev mn_gamma mn_gg1 mn_gg2
                           best wpe_mn cacgmm_mvdr wpe_cacgmm_mvdr mn_online oracle
                           for two speakers: gss mmi_gaussian mmi_laplace mmi_k0 mmi_gamma
                           mmi_superdirective wpe_mmi auxiva
                           outside, with outside.path=DIR or wav.scp
                           outside_command, with 'outside.command=PROGRAM {input} {output}'
  negentropy.alpha, negentropy.as_printed, negentropy.shapes, mvdr.loading, steering
  wpe.taps, wpe.delay, wpe.iterations, cacgmm.iterations, mmi.alpha, mmi.loading
  postfilter.enabled, postfilter.smoothing
  filterbank.bands, filterbank.overlap, filterbank.decimation
  diagnostics=true         each band's weights, iterations and gains
"""
_FEATURES = """\
  features=warped_mvdr | mfcc   features.cepstra, features.order, features.warp
"""
_RECOGNIZER = """\
  recognizer=moonshine | whisper | wav2vec2, with recognizer.model=NAME or DIR
  recognizer=command       'recognizer.command=PROGRAM {wav_scp}'
  recognizer._target_=MODULE.CLASS, with --config-dir
  recognizer=kaldi         recognizer.model=DIR, .lm_weight, .beam, .max_active; features
"""
_SCORING = """\
  scoring.normalize=english | basic | none
  scoring.baseline=SYSTEM  (default: ds_pf, else the first)
"""
_MEASURES = "  scoring.measures=true    STOI and SDR too\n"
_TRAINING = """\
  lm=ARPA                  plain or .gz
  lexicon=FILE             (default: CMUdict)
  training.states, training.gaussians
"""
_LIBRISPEECH = "corpus=librispeech corpus.root=LibriSpeech/dev-clean"

COMMANDS = {
    "run": Command(
        "from a corpus to the table of word error rates",
        _CORPUS + _ROOM + _POSITIONS + _SYSTEMS + _RECOGNIZER + _SCORING + _MEASURES,
        "-m 'systems=[ds_pf,mn_gg1]' room.snr_db=0,10,20",
        sweeps=True,
    ),
    "simulate": Command(
        "put close-talk speech into a room",
        _CORPUS + _ROOM,
        f"{_LIBRISPEECH} room=paper",
    ),
    "check": Command(
        "list every problem of a corpus and its positions",
        _CORPUS + _ROOM + _POSITIONS,
        "corpus=kaldi corpus.root=data/eval positions.path=seats.csv",
    ),
    "locate": Command(
        "find each utterance's speaker",
        _CORPUS + _ROOM,
        "corpus=folder corpus.root=recordings array.path=microphones.csv",
    ),
    "enhance": Command(
        "write each system's audio",
        _CORPUS + _ROOM + _POSITIONS + _SYSTEMS,
        "corpus=manifest corpus.path=out/manifest.jsonl 'systems=[mn_gg1]'",
        sweeps=True,
    ),
    "features": Command(
        "write each system's cepstra as a Kaldi data directory",
        _CORPUS + _ROOM + _POSITIONS + _SYSTEMS + _FEATURES,
        "'systems=[ds_pf,mn_gg1]'",
        sweeps=True,
    ),
    "decode": Command(
        "recognize a corpus's audio as it is",
        _CORPUS + _RECOGNIZER,
        "corpus=manifest corpus.path=out/audio/mn_gg1/manifest.jsonl",
    ),
    "score": Command(
        "score Kaldi `text` files of hypotheses",
        "  ref=FILE, hyp=FILE or DIR, utt2spk=FILE (default: beside ref), out=DIR\n" + _SCORING,
        "ref=out/text hyp=out/hypotheses",
    ),
    "compare": Command(
        "join finished runs in one table",
        "  DIR DIR ...              the runs' out folders\n  out=DIR\n  scoring.baseline=SYSTEM\n",
        "monday tuesday out=both",
    ),
    "figures": Command("draw the papers' figures", _CORPUS, _LIBRISPEECH),
    "cache": Command(
        "show the cache's size, and prune it",
        "  prune.gb=N               keep the most recently used N GB\n"
        "  prune.days=N             keep what was used in the last N days\n",
        "prune.gb=20",
    ),
    "shapes": Command(
        "fit MN-GG's shapes on close-talk speech",
        _CORPUS + "  filterbank.bands, filterbank.overlap, filterbank.decimation\n",
        _LIBRISPEECH,
    ),
    "train": Command(
        "train the four-pass Kaldi recognizer on a corpus's first channel",
        _CORPUS + _ROOM + _FEATURES + _TRAINING,
        "corpus=librispeech corpus.root=LibriSpeech/train-clean-5 lm=trigram.arpa.gz out=model",
    ),
    "install-kaldi": Command(
        "install Kaldi from conda-forge into the user's cache", "  none\n", ""
    ),
}
