"""Reads the command line, composes the configuration, and calls one function.

Everything heavy is imported after the arguments are read, so that `--help` is quick.
"""

import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from beambench import interrupts
from beambench.commands import COMMANDS
from beambench.errors import InputError, describe


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def program() -> NoReturn:
    interrupts.stop_promptly()
    sys.exit(main())


def main(argv: list[str] | None = None) -> int:
    parser = _parser()
    arguments, words = parser.parse_known_args(argv)
    if arguments.command is None:
        parser.print_help()
        return 2
    # Utterances run side by side, so a second layer of threads would only compete.
    for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":
        os.environ.setdefault(variable, "1")
    try:
        _run(arguments, words)
    except KeyboardInterrupt:
        interrupts.say_stopped()
        return interrupts.STATUS
    except BrokenPipeError:  # as when `head` has seen enough
        sys.stdout = None
        return 1
    except Exception as error:
        if arguments.debug:
            raise
        print(f"beambench: {describe(error)}", file=sys.stderr)
        return 1
    return 0


def _run(arguments: Namespace, words: list[str]) -> None:
    from beambench.experiment.configuration import configure
    from beambench.experiment.overrides import quoted

    if arguments.command == "compare":
        runs = [word for word in words if "=" not in word or Path(word).is_dir()]
        words = [f"runs=[{','.join(map(quoted, runs))}]", *(w for w in words if w not in runs)]
    experiment = configure(words, arguments.multirun, arguments.config_dir)
    if len(experiment.points) > 1 and not COMMANDS[arguments.command].sweeps:
        raise InputError(f"{arguments.command} takes one value for each key, not a sweep")
    import_module(f"beambench.commands.{arguments.command.replace('-', '_')}").main(experiment)


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="beambench",
        description="From microphone-array recordings to a table of word error rates.",
        epilog="`beambench run` prints Table I for the demo. Each command has its own --help.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, command in COMMANDS.items():
        sub = commands.add_parser(
            name,
            help=command.purpose,
            description=f"{command.purpose[0].upper()}{command.purpose[1:]}.",
            usage=f"beambench {name} [options] [key=value ...]",
            epilog=f"keys:\n{command.keys}\nexample:\n  beambench {name} {command.example}",
            formatter_class=RawDescriptionHelpFormatter,
        )
        sub.set_defaults(multirun=False)
        if command.sweeps:
            sub.add_argument("-m", "--multirun", action="store_true", help="sweep each key=a,b,c")
        sub.add_argument(
            "--config-dir", type=Path, metavar="DIR", help="your own groups, and their modules"
        )
        sub.add_argument("--debug", action="store_true", help="show an error's traceback")
    return parser
