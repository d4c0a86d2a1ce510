"""The page's settings: their defaults, their limits and their form in the URL."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from playground.data.examples import EXAMPLES
from playground.data.generators import GENERATORS
from playground.data.limits import MAX_CLASSES, MAX_DEGREE, MAX_ROWS
from playground.experiment.config import (
    MAX_ITER_LIMIT,
    DataConfig,
    ExperimentConfig,
    OptimizerConfig,
)
from playground.model.kinds import MULTICLASS_KINDS
from playground.model.penalties import PENALTIES
from playground.model.problem import ModelConfig
from playground.optimizers import OPTIMIZERS
from playground.ui.state.parameters import (
    BooleanParameter,
    ChoiceParameter,
    ChoiceSetParameter,
    IntegerParameter,
    NumberListParameter,
    NumberParameter,
    OptionalParameter,
    Parameter,
    TermsParameter,
    TextParameter,
)
from playground.ui.state.user_data import DRAWING, UPLOAD
from playground.utils.exceptions import DataError
from playground.utils.messages import Message
from playground.utils.validation import MAX_SEED

MAX_QUOTED_LENGTH = 30  # characters of an invalid value that a notice repeats


@dataclass(frozen=True)
class Settings:
    """One field per URL parameter. A short URL omits the defaults, so they must never change."""

    data: str = "moons"
    rows: int = 200
    noise: float = 0.3
    classes: int = 3
    seed: int = 0
    validation: int = 30
    test: int = 0
    balance: float | None = None
    flip: float = 0.0
    edits: bool = False
    degree: int = 6
    lam: float = 1.0
    penalty: str = "l2"
    multiclass: str = "ovr"
    standardize: bool = True
    terms: tuple[str, ...] | None = None
    class_weight: str | None = None
    positive: int = 1
    optimizer: str = "newton"
    learning_rate: float | None = None
    max_iter: int = 1000
    batch_size: int = 32
    threshold: float = 0.5
    # The fields below change the display, and not the fit.
    truth: bool = False
    reveal: bool = False
    view: str = ""
    panel_lams: tuple[float, ...] = ()
    probe: tuple[float, ...] = ()
    race_axis: str = "iteration"
    hide: frozenset[str] = frozenset()
    present: bool = False
    pin: "Settings | None" = None
    compare: str = "overlay"

    @property
    def effective(self) -> "Settings":
        """The settings of the fit, with the default for each that does not apply to it."""
        generator, optimizer = GENERATORS.get(self.data), OPTIMIZERS[self.optimizer]
        is_applicable = {
            "rows": generator,
            "noise": generator,
            "flip": generator,
            "classes": generator and generator.is_multiclass,
            "balance": generator and not generator.is_multiclass,
            "learning_rate": optimizer.has_learning_rate,
            "batch_size": optimizer.has_batch_size,
        }
        names = (name for name in FIT_PARAMETERS if is_applicable.get(name, True))
        return Settings(**{name: getattr(self, name) for name in names})

    @property
    def config(self) -> ExperimentConfig:
        """The only way from settings to a fit, so an inapplicable setting cannot affect one."""
        settings = self.effective
        return ExperimentConfig(
            DataConfig(
                name=settings.data,
                row_count=settings.rows,
                noise=settings.noise,
                class_count=settings.classes,
                seed=settings.seed,
                validation_percent=settings.validation,
                test_percent=settings.test,
                positive_share=settings.balance,
                flip_rate=settings.flip,
                use_edits=settings.edits,
            ),
            ModelConfig(
                degree=settings.degree,
                penalty=settings.penalty,
                multiclass=settings.multiclass,
                standardize=settings.standardize,
                terms=settings.terms,
                class_weight=settings.class_weight,
            ),
            OptimizerConfig(
                name=settings.optimizer,
                learning_rate=settings.learning_rate,
                max_iter=settings.max_iter,
                batch_size=settings.batch_size,
                seed=settings.seed if OPTIMIZERS[settings.optimizer].has_batch_size else 0,
            ),
            lam=settings.lam,
            threshold=settings.threshold,
            positive_index=settings.positive,
        )

    @classmethod
    def from_config(cls, config: ExperimentConfig) -> "Settings":
        data, model, optimizer = config.data, config.model, config.optimizer
        return cls(
            data=data.name,
            rows=data.row_count,
            noise=data.noise,
            classes=data.class_count,
            seed=data.seed,
            validation=data.validation_percent,
            test=data.test_percent,
            balance=data.positive_share,
            flip=data.flip_rate,
            edits=data.use_edits,
            degree=model.degree,
            lam=config.lam,
            penalty=model.penalty,
            multiclass=model.multiclass,
            standardize=model.standardize,
            terms=model.terms,
            class_weight=model.class_weight,
            positive=config.positive_index,
            optimizer=optimizer.name,
            learning_rate=optimizer.learning_rate,
            max_iter=optimizer.max_iter,
            batch_size=optimizer.batch_size,
            threshold=config.threshold,
        )

    def format_value(self, name: str) -> str:
        return PARAMETERS[name].format(getattr(self, name))

    def is_default(self, name: str) -> bool:
        return bool(getattr(self, name) == getattr(DEFAULT_SETTINGS, name))

    def is_hidden(self, *part_ids: str) -> bool:
        """Whether `hide` names any of `part_ids`."""
        return not self.hide.isdisjoint(part_ids)


class PinParameter:
    """The settings of a fit, as in "data:xor;degree:2;lam:0"."""

    def parse(self, text: str) -> Settings:
        pairs = (item.partition(":") for item in text.split(";") if item)
        values = {}
        for name, _, value in pairs:
            name = ChoiceParameter(FIT_PARAMETERS).parse(name)
            values[name] = FIT_PARAMETERS[name].parse(value)
        return resolve_optimizer(Settings(**values))[0].effective

    def format(self, value: Settings) -> str:
        return ";".join(f"{name}:{text}" for name, text in format_query(value).items())


LAMBDA_PARAMETER = NumberParameter(0, 1e12)
FIT_PARAMETERS: dict[str, Parameter] = {
    "data": ChoiceParameter([*GENERATORS, *EXAMPLES, DRAWING, UPLOAD]),
    "rows": IntegerParameter(10, MAX_ROWS),
    "noise": NumberParameter(0, 1),
    "classes": IntegerParameter(3, MAX_CLASSES),
    "seed": IntegerParameter(0, MAX_SEED),
    "validation": IntegerParameter(0, 50),  # percent
    "test": IntegerParameter(0, 40),  # percent
    "balance": OptionalParameter(NumberParameter(0.05, 0.95)),
    "flip": NumberParameter(0, 0.5),
    "edits": BooleanParameter(),
    "degree": IntegerParameter(1, MAX_DEGREE),
    "lam": LAMBDA_PARAMETER,
    "penalty": ChoiceParameter(PENALTIES),
    "multiclass": ChoiceParameter(MULTICLASS_KINDS),
    "standardize": BooleanParameter(),
    "terms": OptionalParameter(TermsParameter()),
    "class_weight": OptionalParameter(ChoiceParameter(["balanced"])),
    "positive": IntegerParameter(0, 1),  # an index into the two sorted classes
    "optimizer": ChoiceParameter(OPTIMIZERS),
    "learning_rate": OptionalParameter(NumberParameter(1e-12, 1e6)),
    "max_iter": IntegerParameter(1, MAX_ITER_LIMIT),
    "batch_size": IntegerParameter(1, MAX_ROWS),
    "threshold": NumberParameter(0.01, 0.99),
}
# The parts that the Share menu offers to hide. The URL can also name any single control.
HIDE_OPTIONS = {
    "controls": Message("Sidebar and toolbar"),
    "tabs": Message("Tabs"),
    "verdict": Message("Verdict and best λ"),
    "readouts": Message("Scores by the plot"),
    "loss": Message("Loss curves"),
    "replay": Message("Cost curve and replay"),
    "degree": Message("Degree slider"),
    "lam": Message("λ slider"),
    "threshold": Message("Threshold slider"),
}
HIDE_IDS = tuple(
    dict.fromkeys(
        [
            *HIDE_OPTIONS,
            "status",
            "tools",
            "sampling",
            "model",
            "pin",
            "truth",
            "reveal",
            *FIT_PARAMETERS,
        ]
    )
)
PARAMETERS: dict[str, Parameter] = FIT_PARAMETERS | {
    "truth": BooleanParameter(),
    "reveal": BooleanParameter(),
    "view": TextParameter(),
    "panel_lams": NumberListParameter(LAMBDA_PARAMETER, 3, 3),
    "probe": NumberListParameter(NumberParameter(-1e300, 1e300), 1, 2),
    "race_axis": ChoiceParameter(["iteration", "time"]),
    "hide": ChoiceSetParameter(HIDE_IDS),
    "present": BooleanParameter(),
    "pin": OptionalParameter(PinParameter()),
    "compare": ChoiceParameter(["overlay", "side"]),
}
DEFAULT_SETTINGS = Settings()
ALWAYS_IN_QUERY = ("data", "seed", "degree", "lam", "optimizer")


def parse_query(query: Mapping[str, str]) -> tuple[Settings, tuple[Message, ...]]:
    """Return the settings in `query`, and a notice for each value replaced by its default."""
    values, notices = {}, []
    for name, text in query.items():
        try:
            if name in PARAMETERS:
                values[name] = PARAMETERS[name].parse(text.strip())
        except DataError as error:
            notices.append(
                Message(
                    "The link has {name} = “{text}”, so the default is used. {reason}",
                    name=name,
                    text=text[:MAX_QUOTED_LENGTH],
                    reason=error.message,
                )
            )
    return Settings(**values), tuple(notices)


def format_query(settings: Settings, include_defaults: bool = False) -> dict[str, str]:
    """Return the URL parameters of `settings`. `include_defaults` spells out those of the fit."""
    required_names = FIT_PARAMETERS if include_defaults else ALWAYS_IN_QUERY
    names = (name for name in PARAMETERS if name in required_names or not settings.is_default(name))
    return {name: text for name in names if (text := settings.format_value(name))}


def resolve_optimizer(settings: Settings) -> tuple[Settings, tuple[Message, ...]]:
    """Replace an optimizer that does not support the penalty by Newton, with a notice."""
    is_smooth = PENALTIES[settings.penalty].smooth
    if reason := OPTIMIZERS[settings.optimizer].get_incompatibility_reason(is_smooth):
        notice = Message("{reason} Using Newton instead.", reason=reason)
        return replace(settings, optimizer="newton"), (notice,)
    return settings, ()
