# Every key here, and in the groups below, can be set or swept on the command line.
defaults:
  - _self_
  - array: mcwsjav
  - positions: auto
  - room: none
  - corpus: demo
  - engine: local
  - features: warped_mvdr
  - recognizer: moonshine

systems: ???          # names in conf/system; the recipe sets them
out: out
jobs: null            # workers; null uses every core
limit: null           # take this many utterances, spread over the speakers
overlap: false        # a simulated room pairs the utterances, two speakers to a recording
diagnostics: false    # write each band's weights, iterations and gains
steering: auto        # spherical waves from a position; far_field takes plane waves always

array:
  path: null          # a YAML file or a table of coordinates, in place of the preset's
  unit: null          # m, cm or mm, where the file does not say
  channels: null      # the recording's channels to use, from 1; null takes all

positions:
  path: null          # a table, or BTK's JSON files
  columns: null       # of a table without a header that we know, such as [id, time, x, y, z]
  unit: null          # m, cm or mm, where the file does not say
  angle: null         # deg or rad, likewise
  frame: null         # array or room, likewise
  origin: null        # the array's centre in the room, in metres
  rotation_deg: 0     # the azimuth of the array's x axis in the file's frame

filterbank:
  bands: 256          # M
  overlap: 4          # m: the prototypes have m·M taps
  decimation: null    # D; null is M/2

negentropy:
  alpha: 0.01         # weight of the penalty ‖w_a‖²
  tolerance: 2e-3     # stop when an iteration gains less, in nats
  as_printed: false   # MN-GG(1) with the paper's 1/p, which rewards plain gain
  shapes: null        # a file from `beambench shapes`; null takes the shipped one

mvdr:                 # for mmse, mvdr and gev
  loading: 0.01       # added to the noise covariance's diagonal, relative to its mean
  noise_seconds: 0.1  # at each end of the utterance

wpe:                  # for best and wpe_*, in frames of 16 ms
  _target_: beambench.subband.wpe.wpe
  taps: 5
  delay: 2
  iterations: 2

cacgmm:
  _target_: beambench.beamformers.cacgmm.cacgmm_mvdr
  iterations: 10
  noise_seconds: 0.25  # at each end, in which the speaker is silent
  shared_priors: false

mmi:                  # for gss too
  alpha: 0.2
  loading: 0.01       # of the quiescent weights' null

outside:
  path: null          # for the system `outside`: a folder of ID.wav, or a wav.scp
  command: null       # for `outside_command`: a program that turns {input} into {output}

postfilter:
  _target_: beambench.subband.postfilter.zelinski
  enabled: true       # false takes it out of every system
  smoothing: 0.6
  real_part: false    # of the cross-spectra's sum, in place of the paper's modulus

scoring:
  normalize: english  # or basic, or none
  baseline: null      # null takes ds_pf, else the first system
  measures: false     # STOI and SDR, where the close-talk signal is aligned with the array

# For `beambench train`
lm: null              # an ARPA file, plain or .gz
lexicon: null         # lines of `word phone phone ...`; null takes CMUdict
training:
  states: 1200
  gaussians: 10000

# For `beambench score`
ref: null
hyp: null             # a file, or a folder of them
utt2spk: null         # null looks beside ref

# For `beambench compare`
runs: []

# For `beambench cache`: how much to keep, of what was used most recently
prune:
  gb: null
  days: null
