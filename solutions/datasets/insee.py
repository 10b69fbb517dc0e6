"""The French census by commune, sex and age: POP1A in ten age bands, POP1B year by year."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from autograder.datasets import Dataset
from autograder.downloads import unpack
from autograder.model import Files

if TYPE_CHECKING:
    import pandas as pd

SITE = "https://www.insee.fr/fr/statistiques/fichier/7631680"
AGES = np.arange(101)

# The places that the notebooks name or that set a trap. Every sample holds them.
PLACES = {
    "13201": ("ARM", "Marseille 1er Arrondissement", 40_000),
    "75102": ("ARM", "Paris 2e Arrondissement", 20_000),
    "01001": ("COM", "L'Abergement-Clémenciat", 800),
    "2A004": ("COM", "Ajaccio", 70_000),
}


@dataclass(frozen=True)
class Table:
    """One of the two tables."""

    name: str
    age_column: str
    bands: tuple[str, ...]  # The lowest age of each, as the file spells it.
    graded_communes: int
    altered: tuple[str, ...] = ()  # Places whose results a student could otherwise paste.

    @property
    def file(self) -> str:
        return f"TD_{self.name}_2020.csv"

    def download(self, folder: Path, site: str = SITE) -> None:
        unpack(f"{site}/TD_{self.name}_2020_csv.zip", [self.file], folder)

    def sample(self, folder: Path, communes: int | None = None) -> None:
        """Invented counts, by default for somewhat more communes than grading keeps."""
        import pandas as pd

        rng = np.random.default_rng(0)
        places = _places(communes or self.graded_communes + 50, rng)
        counts = np.add.reduceat(_head_counts(places, rng), list(map(int, self.bands)), axis=2)
        cells = pd.MultiIndex.from_product([[1, 2], self.bands], names=["SEXE", self.age_column])
        rows = places.drop(columns="size").merge(cells.to_frame(index=False), how="cross")
        rows.assign(NB=counts.ravel().round(8)).to_csv(folder / self.file, sep=";", index=False)

    def verify(self, path: Path) -> None:
        import pandas as pd

        kinds = {"CODGEO": str, "SEXE": int, self.age_column: int, "NB": float}
        start = pd.read_csv(
            path, sep=";", usecols=list(kinds), dtype=kinds, nrows=1000, encoding_errors="replace"
        )
        if start.empty:
            raise ValueError("The table has no rows.")

    def cut(self, paths: list[Path]) -> Files:
        """All the rows of a few communes, read a chunk at a time."""
        import pandas as pd

        # Latin-1 carries every byte through unchanged, whatever the file's encoding is.
        as_text = {"sep": ";", "dtype": str, "na_filter": False, "encoding": "latin-1"}
        kinds = {"CODGEO": str, "NB": float}
        whole = pd.read_csv(paths[0], sep=";", usecols=list(kinds), dtype=kinds, encoding="latin-1")
        kept = _choose(whole.groupby("CODGEO")["NB"].sum().to_dict(), self.graded_communes)
        with pd.read_csv(paths[0], chunksize=200_000, **as_text) as chunks:
            rows = pd.concat(chunk[chunk["CODGEO"].isin(kept)] for chunk in chunks)
        altered = rows["CODGEO"].isin(self.altered)
        factors = np.random.default_rng(0).uniform(0.95, 1, altered.sum())
        counts = rows.loc[altered, "NB"].astype(float) * factors
        rows.loc[altered, "NB"] = counts.round(8).astype(str)
        return {self.file: rows.to_csv(sep=";", index=False).encode("latin-1")}

    def dataset(self, *assignments: str) -> Dataset:
        return Dataset(
            name=self.name.lower(),
            files=(self.file,),
            assignments=assignments,
            credit="Insee, Recensement de la population",
            download=self.download,
            sample=self.sample,
            verify=self.verify,
            cut=self.cut,
        )


def _choose(totals: dict[Any, float], count: int) -> list[str]:
    """The named places, a few whose first digit changes on rounding, then a seeded draw."""
    # One Corsican code makes pandas read a small file's codes as text, hiding a missing dtype.
    shuffled = np.random.default_rng(0).permutation(list(filter(str.isdigit, totals))).tolist()
    on_edge = [c for c in shuffled if str(totals[c])[0] != str(round(totals[c]))[0]][:3]
    return sorted(shuffled, key=lambda code: (code not in PLACES, code not in on_edge))[:count]


def _places(count: int, rng: np.random.Generator) -> "pd.DataFrame":
    """Communes whose sizes spread over several powers of ten, as the real ones do."""
    import pandas as pd

    free = [f"{code:05}" for code in range(1001, 96_000) if f"{code:05}" not in PLACES]
    codes = rng.choice(free, count - len(PLACES), replace=False)
    sizes = np.ceil(rng.lognormal(6.2, 1.4, codes.size))
    sizes[::10] = np.ceil(sizes[::10] / 100) * 100  # Round totals, as some real ones are.
    invented = [("COM", f"Sample {c}", size, c) for c, size in zip(codes, sizes, strict=True)]
    named = [(*place, code) for code, place in PLACES.items()]
    places = pd.DataFrame(named + invented, columns=["NIVGEO", "LIBGEO", "size", "CODGEO"])
    return places[["NIVGEO", "CODGEO", "LIBGEO", "size"]].sort_values(["NIVGEO", "CODGEO"])


def _head_counts(places: "pd.DataFrame", rng: np.random.Generator) -> np.ndarray:
    """Counts by place, sex and age: people drawn at random, then weighted as a survey is."""
    town = (places["NIVGEO"] == "ARM").to_numpy()[:, None]
    young_adults = rng.uniform(1.5, 3, town.shape) * np.exp(-(((AGES - 28) / 10) ** 2))
    profile = np.tile(1 / (1 + np.exp((AGES - 78) / 6)) + town * young_adults, 2)
    sizes = places["size"].to_numpy(dtype=int)
    people = rng.multinomial(sizes, profile / profile.sum(axis=1, keepdims=True))
    weighted = people * rng.normal(1, 0.03, people.shape)
    weighted *= (sizes / weighted.sum(axis=1))[:, None]
    return weighted.reshape(len(places), 2, AGES.size)


BANDS = ("00", "03", "06", "11", "18", "25", "40", "55", "65", "80")
POP1A = Table("POP1A", "AGEPYR10", BANDS, graded_communes=500)
POP1B = Table(
    "POP1B",
    "AGED100",
    tuple(f"{age:03}" for age in AGES),
    graded_communes=50,
    altered=("13201", "75102"),
)

DATASETS = [POP1A.dataset("benford"), POP1B.dataset("benford", "least_squares")]
