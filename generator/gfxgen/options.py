"""The options of `generate`: from flags, from a config file, or their defaults."""

from collections.abc import Mapping
from os.path import expanduser
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from gfxgen.cpp import NAMESPACE
from gfxgen.errors import Diagnostic, LocatedError, UserError
from gfxgen.spec.build import Builder, locate
from gfxgen.spec.decode import CONFIG_FORMAT, Tree, decode_file
from gfxgen.spec.model import Format
from gfxgen.spec.shapes import shape_of
from gfxgen.spec.values import Pattern

CONFIG_NAMES = ("gfxgen.yaml", "gfxgen.yml")

PathText = Annotated[str, Pattern(r"[^\x00]{1,4096}", "a path")]


class Config(NamedTuple):
    """The options of gfxgen generate. Paths are relative to this file, and flags win over it."""

    format: Format
    output: PathText | None = None
    arch: tuple[str, ...] | None = None
    header: tuple[str, ...] | None = None
    namespace: Annotated[str, Pattern(NAMESPACE, "a C++ namespace such as mylib::gpu")] | None = None
    wave_size: Literal["auto", "32", "64"] | None = None
    spec_dir: tuple[PathText, ...] | None = None
    template_dir: PathText | None = None
    coherence_style: Literal["ck", "ck_tile"] | None = None
    single_header: bool | None = None
    check: bool | None = None
    depfile: PathText | None = None
    list_outputs: bool | None = None
    drop_in: Literal["ck"] | None = None
    license_header: PathText | None = None


class Options(NamedTuple):
    output: Path = Path("generated")
    arch: tuple[str, ...] = ()
    header: tuple[str, ...] = ()
    namespace: str = "gfxgen"
    wave_size: str = "auto"
    spec_dir: tuple[Path, ...] = ()
    template_dir: Path | None = None
    coherence_style: str | None = None
    single_header: bool = False
    check: bool = False
    depfile: Path | None = None
    list_outputs: bool = False
    drop_in: str | None = None
    license_header: Path | None = None
    config: Path | None = None
    configured: Tree | None = None

    def blame(self, key: str, error: UserError) -> UserError:
        """The error, pointing into the config file if that is where the option came from."""
        if self.configured and key in self.configured.value:
            return LocatedError([Diagnostic(locate(self.configured, [key]), str(error))])
        return error


def resolve_options(config: Path | None, flags: Mapping[str, Any]) -> Options:
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    config = config or _default_config()
    options = _with_config(config, given) if config else Options(**given)
    return _for_drop_in(options, namespace_given="namespace" in given) if options.drop_in else options


def _for_drop_in(options: Options, *, namespace_given: bool) -> Options:
    """The project that it drops into settles these. The general buffer gets a namespace inside that one's."""
    configured = options.configured.value if options.configured else {}
    contradictions = {
        "namespace": (namespace_given or "namespace" in configured) and options.namespace != options.drop_in,
        "header": bool(options.header),
        "coherence_style": options.coherence_style not in (None, options.drop_in),
        "single_header": options.single_header,
        "wave_size": options.wave_size != "auto",
    }
    for key, contradicts in contradictions.items():
        if contradicts:
            flag = key.replace("_", "-")
            raise options.blame(key, UserError(f"--{flag} contradicts --drop-in {options.drop_in}, which settles that"))
    return options._replace(namespace=f"{options.drop_in}::gfxgen", coherence_style=options.drop_in)


def _with_config(config: Path, given: dict[str, Any]) -> Options:
    errors: list[Diagnostic] = []
    tree = decode_file(config, Config, CONFIG_FORMAT, errors)
    if tree is None or errors:
        raise LocatedError(errors)
    values = Builder().parts(tree, shape_of(Config), errors)
    del values["format"]
    for key in values.keys() & {"output", "template_dir", "depfile", "license_header"}:
        values[key] = config.parent / expanduser(values[key])
    values["spec_dir"] = tuple(config.parent / expanduser(folder) for folder in values.get("spec_dir", ()))
    used = Tree({key: value for key, value in tree.value.items() if key not in given}, tree.location)
    return Options(**(values | given), config=config, configured=used)


def _default_config() -> Path | None:
    found = [Path(name) for name in CONFIG_NAMES if Path(name).exists()]
    if len(found) > 1:
        raise UserError(f"both {found[0]} and {found[1]} are here; remove one, or choose with --config")
    return found[0] if found else None
