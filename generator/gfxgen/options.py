"""The commands' options: from flags, from a config file, or their defaults."""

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
from gfxgen.spec.values import Between, Pattern

CONFIG_NAMES = ("gfxgen.yaml", "gfxgen.yml")

PathText = Annotated[str, Pattern(r"[^\x00]{1,4096}", "a path")]


Jobs = Annotated[int, Between(1, 1024)]
_PATH_KEYS = {"output", "spec_dir", "template_dir", "depfile", "license_header"}
_PATH_KEYS |= {"headers", "junit", "files", "baseline", "sarif", "include"}


class VerifyConfig(NamedTuple):
    """The flags of gfxgen verify."""

    compiler: PathText | None = None
    arch: tuple[str, ...] | None = None
    headers: PathText | None = None
    junit: PathText | None = None
    notes: bool | None = None
    jobs: Jobs | None = None


class AuditConfig(NamedTuple):
    """The flags of gfxgen audit, and the files that it reads if the command names none."""

    files: tuple[PathText, ...] | None = None
    arch: tuple[str, ...] | None = None
    strict: bool | None = None
    all: bool | None = None
    rule: tuple[str, ...] | None = None
    ignore: tuple[str, ...] | None = None
    kernel: tuple[str, ...] | None = None
    baseline: PathText | None = None
    sarif: PathText | None = None
    include: tuple[PathText, ...] | None = None
    defsym: tuple[str, ...] | None = None
    jobs: Jobs | None = None


class Config(NamedTuple):
    """The top level has the flags of gfxgen generate. Paths are relative to this file, and flags win over it."""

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
    verify: VerifyConfig | None = None
    audit: AuditConfig | None = None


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
    verify: VerifyConfig = VerifyConfig()
    audit: AuditConfig = AuditConfig()

    def with_section(self, section: VerifyConfig | AuditConfig, flags: Mapping[str, Any]) -> dict[str, Any]:
        """A command's flags, with the config file's value for each that was not given."""
        configured = _given(section._asdict())
        return {**flags, **(_with_paths(configured, self.config) if self.config else {}), **_given(flags)}

    def blame(self, key: str, error: UserError) -> UserError:
        """The error, pointing into the config file if that is where the option came from."""
        if self.configured and key in self.configured.value:
            return LocatedError([Diagnostic(locate(self.configured, [key]), str(error))])
        return error


def _given(flags: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, ())}


def _with_paths(values: Mapping[str, Any], config: Path) -> dict[str, Any]:
    def path(text: str) -> Path:
        return Path(text) if text == "-" else config.parent / expanduser(text)

    paths = {
        key: tuple(map(path, value)) if isinstance(value, tuple) else path(value)
        for key, value in values.items()
        if key in _PATH_KEYS
    }
    # A bare name is looked for on PATH.
    if (compiler := values.get("compiler", "")) != Path(compiler).name:
        paths["compiler"] = path(compiler).absolute()
    return {**values, **paths}


def resolve_options(config: Path | None, flags: Mapping[str, Any]) -> Options:
    given = _given(flags)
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
    used = Tree({key: value for key, value in tree.value.items() if key not in given}, tree.location)
    return Options(**(_with_paths(values, config) | given), config=config, configured=used)


def find_config() -> Path | None:
    """The nearest, up to the root of the git repository. Outside one, only the working directory is searched."""
    here = Path.cwd()
    root = next((levels for levels, folder in enumerate((here, *here.parents)) if (folder / ".git").exists()), 0)
    for levels in range(root + 1):
        found = [path for name in CONFIG_NAMES if (path := Path(*[".."] * levels, name)).exists()]
        if len(found) > 1:
            raise UserError(f"there are both {found[0]} and {found[1]}; remove one, or choose with --config")
        if found:
            return found[0]
    return None
