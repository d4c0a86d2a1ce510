"""From a `DataConfig` to its rows."""

from playground.data.dataset import Dataset
from playground.data.examples import EXAMPLES
from playground.data.generators import GENERATORS, generate
from playground.data.split_dataset import EMPTY_DATASET, SplitDataset
from playground.experiment.config import DataConfig


def load_dataset(config: DataConfig) -> Dataset:
    """Return the generated or bundled rows of `config`, and no rows for any other name."""
    if generator := GENERATORS.get(config.name):
        return generate(
            config.name,
            config.row_count,
            config.noise,
            config.seed,
            classes=config.class_count if generator.is_multiclass else 2,
            positive_share=None if generator.is_multiclass else config.positive_share,
            flip_rate=config.flip_rate,
        )
    return EXAMPLES[config.name].load() if config.name in EXAMPLES else EMPTY_DATASET


def split_dataset(data: Dataset, config: DataConfig) -> SplitDataset:
    return SplitDataset.from_dataset(
        data, config.validation_percent / 100, config.seed, config.test_percent / 100
    )


def load_split_dataset(config: DataConfig) -> SplitDataset:
    return split_dataset(load_dataset(config), config)
