"""Ways in which notebooks are written. In each, SEVEN is 7 in the right answer and 8 in the wrong."""

from dataclasses import dataclass

import numpy as np

NUMPY_1 = np.__version__ < "2"  # It shows its numbers bare, so nbgrader takes them for scores.
IS_SEVEN = "assert x == 7"
SUITE = "import unittest\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertEqual(x, 7)\n"
BOX = "class Box:\n    size = SEVEN\n"
GIVE = "def give():\n    return SEVEN\n"
LATER = "import asyncio\nasync def give():\n    await asyncio.sleep(0)\n    return SEVEN\n"


@dataclass(frozen=True)
class Idiom:
    answer: str = "x = SEVEN"
    test: str = IS_SEVEN
    setup: str = "pass"
    # The scores of the right and the wrong answer, out of 2. None is for a marker.
    ours: tuple = (2, 0)
    stock: tuple | None = None  # Only where we differ by choice, as docs/plain-courses.md says.


FILES = {
    "given.txt": "3\n4\n",
    "table.csv": "a,b\n3,4\n",
    "folder/inner.txt": "0",
    "build.py": "def verify(x):\n    assert x == 7\n",
    "toolbox/__init__.py": "ZERO = 0\n",
    "complaining.py": "import sys\ndef verify(x):\n    if x != 7:\n        sys.stderr.write('No.')\n",
    "script.py": "zero = 0\n",
}

LANGUAGE = {
    "assignment": Idiom(),
    "function": Idiom(GIVE, "assert give() == 7"),
    "class": Idiom(BOX, "assert Box().size == 7"),
    "dataclass": Idiom("from dataclasses import dataclass\n@dataclass(order=True)\nclass P:\n    v: int = SEVEN", "assert P() == P(7) < P(9)"),
    "own_equality": Idiom("class V:\n    def __init__(self, v=SEVEN):\n        self.v = v\n    def __eq__(self, other):\n        return self.__dict__ == other.__dict__", "assert V() == V(7)"),
    "enum": Idiom("import enum\nclass E(enum.Enum):\n    A = SEVEN", "assert E.A.value == 7"),
    "namedtuple": Idiom("from collections import namedtuple\ndef give():\n    return namedtuple('P', 'v')(SEVEN)", "assert give().v == 7"),
    "generator": Idiom("def give():\n    yield SEVEN", "assert list(give()) == [7]"),
    "global": Idiom("x = 0\ndef go():\n    global x\n    x = SEVEN", "go()\n" + IS_SEVEN),
    "main_guard": Idiom("if __name__ == '__main__':\n    x = SEVEN"),
    "future": Idiom("from __future__ import annotations\ndef give() -> Later:\n    return SEVEN", "def f(a: Later): ...\nassert give() == 7"),
    "annotations": Idiom("x: int = SEVEN", "import sys\nassert sys.version_info >= (3, 14) or __annotations__['x'] is int\n" + IS_SEVEN),
    "pickle": Idiom(BOX, "import pickle\nassert pickle.loads(pickle.dumps(Box())).size == 7"),
    "source": Idiom(GIVE, "import inspect\nassert '7' in inspect.getsource(give)"),
    "recursion": Idiom("def depth(n):\n    return SEVEN if n == 0 else depth(n - 1)", "assert depth(900) == 7"),
    "decimal_context": Idiom("import decimal\ndecimal.getcontext().prec = SEVEN", "assert decimal.getcontext().prec == 7"),
    "star_import": Idiom("from math import *\nx = SEVEN", "assert pow(x, 1) == 7"),
    "unicode": Idiom("côté = SEVEN", "assert côté == 7"),
    "prompts": Idiom(">>> x = SEVEN"),
    "indented": Idiom("  x = SEVEN"),
    "error_after": Idiom("x = SEVEN\n1 / 0"),
    "deleted_helper": Idiom("def helper():\n    return SEVEN\ndef give():\n    return helper()", "assert give() == 7\ndel helper\ntry:\n    give()\nexcept NameError:\n    pass\nelse:\n    raise AssertionError"),
    "thread": Idiom("from concurrent.futures import ThreadPoolExecutor\nx = ThreadPoolExecutor().submit(lambda: SEVEN).result()"),
    "pool": Idiom(GIVE + "import multiprocessing\nwith multiprocessing.get_context('fork').Pool(1) as pool:\n    x = pool.apply(give)"),
    "subprocess": Idiom("import subprocess, sys\nx = int(subprocess.check_output([sys.executable, '-c', 'print(SEVEN)']))"),
    "signal_alarm": Idiom(GIVE, "import signal\nsignal.signal(signal.SIGALRM, print)\nsignal.alarm(9)\nx = give()\nsignal.alarm(0)\n" + IS_SEVEN),
    "environment": Idiom("import os\nos.environ['N'] = 'SEVEN'", "assert os.environ['N'] == '7' and os.environ['NBGRADER_EXECUTION']"),
    "lesson_error": Idiom(setup="[][0]"),
    "lesson_input": Idiom(setup="input('Name? ')"),
    "lesson_syntax": Idiom(setup="print 'hello'"),
    "lesson_import": Idiom(setup="import no_such_thing"),
}  # fmt: skip

KERNEL = {
    "await": Idiom(LATER + "x = await give()"),
    "task": Idiom(LATER + "task = asyncio.create_task(give())\nx = await task"),
    "gather": Idiom(LATER + "both = asyncio.gather(give(), give())\nx = (await both)[0]"),
    "task_across_cells": Idiom(LATER + "task = asyncio.ensure_future(give())", "assert await task == 7"),
    "running_loop": Idiom("import asyncio\nx = SEVEN * asyncio.get_running_loop().is_running()"),
    "async_for": Idiom("async def many():\n    yield SEVEN\nx = [v async for v in many()][0]"),
    "asyncio_run": Idiom(LATER + "x = asyncio.run(give())", stock=(0, 0)),
    "underscore": Idiom("SEVEN", "assert _ == 7"),
    "double_underscore": Idiom("SEVEN", "assert (__, _) == (1, 7)", setup="1"),
    "out": Idiom("SEVEN", "assert Out[2] == _2 == 7"),
    "in": Idiom(test="assert '= 7' in In[-2] and '= 7' in _i and '= 7' in _i2"),
    "semicolon": Idiom("SEVEN", "assert _ == 7\n0;"),
    "history": Idiom(test="%history -f past.txt\nassert f'x = {7}' in open('past.txt').read()"),
    "execution_count": Idiom(test="assert x == 7 and len(In) == 4"),
    "time_line": Idiom("%time x = SEVEN"),
    "time_cell": Idiom("%%time\nx = SEVEN"),
    "timed_test": Idiom(test="%%time\n" + IS_SEVEN),
    "timeit": Idiom(GIVE + "t = %timeit -o -n1 -r1 give()", "assert t.best < 9 and give() == 7"),
    "capture": Idiom("%%capture heard\nprint(SEVEN)", "assert heard.stdout == '7\\n'"),
    "writefile": Idiom("%%writefile written_module.py\nx = SEVEN", "from written_module import x\n" + IS_SEVEN),
    "run_script": Idiom("%run script.py\nx = zero + SEVEN"),
    "shell_capture": Idiom("lines = !echo SEVEN\nx = int(lines[0])"),
    "shell_variable": Idiom("n = SEVEN\n!echo {n} > echoed.txt", "assert open('echoed.txt').read() == '7\\n'"),
    "shell_stderr": Idiom(test="!ls no_such_file\n" + IS_SEVEN),
    "bash": Idiom("%%bash --out said\necho SEVEN", "assert said == '7\\n'"),
    "env": Idiom("%env N=SEVEN", "import os\nassert os.environ['N'] == '7'"),
    "store": Idiom("x = SEVEN\n%store x\ndel x\n%store -r x"),
    "who": Idiom(test="names = %who_ls\nassert 'x' in names and x == 7"),
    "reset": Idiom("%reset -f\nx = SEVEN"),
    "autoreload": Idiom(setup="%load_ext autoreload\n%autoreload 2"),
    "question_mark": Idiom("len?\nx = SEVEN"),
    "precision": Idiom(setup="%precision 3"),
    "display": Idiom("display(0)\nx = SEVEN", "display(0)\n" + IS_SEVEN),
    "clear_output": Idiom(test="from IPython.display import clear_output\nprint(1)\nclear_output()\n" + IS_SEVEN),
}  # fmt: skip

FOLDER = {
    "given_file": Idiom("x = sum(map(int, open('given.txt'))) - 7 + SEVEN"),
    "subfolder": Idiom("from pathlib import Path\nx = int(Path('folder/inner.txt').read_text()) + SEVEN"),
    "package": Idiom("from toolbox import ZERO\nx = ZERO + SEVEN"),
    "named_like_a_package": Idiom(test="from build import verify\nverify(x)"),
    "chdir": Idiom("import os\nos.chdir('folder')\nx = int(open('inner.txt').read()) + SEVEN"),
    "glob": Idiom("import glob\nx = SEVEN * len(glob.glob('*.csv'))"),
    "writes": Idiom("open('own.txt', 'w').write('SEVEN')", "assert open('own.txt').read() == '7'"),
    "reads_the_last_notebooks_file": Idiom("x = int(open('own.txt').read())"),
    "runs_a_sibling": Idiom("%run a00_given_file.ipynb\ny = x", "assert y == 7"),
    "reads_itself": Idiom(test="import json\ncells = json.load(open('a09_reads_itself.ipynb'))['cells']\nassert 'x = 7' in ''.join(cells[1]['source'])"),
    "temporary_file": Idiom("import tempfile\nwith tempfile.TemporaryFile() as f:\n    f.write(b'SEVEN'); f.seek(0); x = int(f.read())"),
    "temporary_folder": Idiom("import pathlib, tempfile\nwith tempfile.TemporaryDirectory(dir='/tmp') as d:\n    (p := pathlib.Path(d, 'n')).write_text('SEVEN'); x = int(p.read_text())"),
    "copies": Idiom("import shutil\nshutil.copy2('given.txt', 'copy.txt')\nshutil.copytree('folder', 'again')\nshutil.rmtree('again')\nx = SEVEN"),
    "sqlite": Idiom("import sqlite3\nx = sqlite3.connect('own.db').execute('select SEVEN').fetchone()[0]"),
    "zip": Idiom("import zipfile\nwith zipfile.ZipFile('own.zip', 'w') as z:\n    z.writestr('n', 'SEVEN')\nx = int(zipfile.ZipFile('own.zip').read('n'))"),
    "numpy": Idiom("x = np.arange(SEVEN)", "np.testing.assert_array_equal(x, range(7))", "import numpy as np"),
    "numpy_star": Idiom("from numpy import *\nx = SEVEN", "assert abs(sum([x]) - 7) < 0.1"),
    "numpy_options": Idiom("import numpy as np\nnp.set_printoptions(precision=SEVEN)", "assert np.get_printoptions()['precision'] == 7"),
    "numpy_seed": Idiom("np.random.seed(SEVEN)\nx = np.random.rand()", "assert x == np.random.RandomState(7).rand()", "import numpy as np"),
    "pandas": Idiom("x = pd.read_csv('table.csv').assign(c=SEVEN)\nx", "assert x.equals(pd.DataFrame({'a': [3], 'b': [4], 'c': [7]}))", "import pandas as pd"),
    "figure": Idiom("fig, ax = plt.subplots()\nax.plot([SEVEN])\nplt.show()", "assert ax.lines[0].get_ydata()[0] == 7", "%matplotlib inline\nimport matplotlib.pyplot as plt"),
    "figure_closed": Idiom("plt.plot([1])\nx = SEVEN", "assert not plt.get_fignums() and x == 7", "import matplotlib.pyplot as plt"),
    "saved_figure": Idiom("plt.figure(figsize=(SEVEN, 1)).savefig('f.png', dpi=10)", "assert plt.imread('f.png').shape[1] == 70", "import matplotlib.pyplot as plt"),
}  # fmt: skip

VERDICTS = {
    "raises": Idiom(test="if x != 7:\n    raise ValueError(x)"),
    "prints_only": Idiom(test="print('ok' if x == 7 else 'FAIL')", ours=(2, 2)),
    "partial": Idiom(test="2 if x == 7 else 0.5", ours=(2, 0.5)),
    "partial_zero": Idiom(test="2.0 * (x == 7)"),
    "shows_text": Idiom(test=IS_SEVEN + "\n'fine'"),
    "shows_a_list": Idiom(test=IS_SEVEN + "\n[0]"),
    "shows_a_negative": Idiom(test=IS_SEVEN + "\n-x"),
    "shows_false": Idiom(test=IS_SEVEN + "\nx == 0"),
    "shows_a_fraction": Idiom(test=IS_SEVEN + "\nimport numpy as np\nnp.float64(0.75)", ours=(0.75 if NUMPY_1 else 2, 0)),
    "true_or_false": Idiom(test="x == 7", stock=(2, 2)),
    "numpy_credit": Idiom(test="import numpy as np\nnp.float64(2 * (x == 7))", stock=(2, 2)),
    "stderr": Idiom(test="import sys\nif x != 7:\n    print('No.', file=sys.stderr)"),
    "stderr_of_a_helper": Idiom(test="verify(x)", setup="from complaining import verify"),
    "stderr_after_much": Idiom(test="import sys\nprint('.' * 10**5)\nif x != 7:\n    print('No.', file=sys.stderr)"),
    "logged": Idiom(test="import logging\nif x != 7:\n    logging.error('No.')"),
    "warned": Idiom(test="import warnings\nif x != 7:\n    warnings.warn('No.')"),
    "printed_traceback": Idiom(test="import traceback\ntry:\n    assert x == 7\nexcept AssertionError:\n    traceback.print_exc()"),
    "own_stderr": Idiom("import sys\ndef give():\n    print('hm', file=sys.stderr)\n    return SEVEN", "assert give() == 7", stock=(0, 0)),
    "own_warning": Idiom("import warnings\ndef give():\n    warnings.warn('hm')\n    return SEVEN", "assert give() == 7", stock=(0, 0)),
    "own_caught_error": Idiom("import traceback\ndef give():\n    try:\n        1 / 0\n    except Exception:\n        traceback.format_exc()\n    return SEVEN", "assert give() == 7"),
    "unittest_main": Idiom(test=SUITE + "unittest.main(argv=[''], exit=False);", stock=(0, 0)),
    "unittest_quiet": Idiom(test=SUITE + "assert T('test').run().wasSuccessful()"),
    "unittest_methods": Idiom(test="from unittest import TestCase\nTestCase().assertAlmostEqual(x, 7)"),
    "doctest": Idiom("def give():\n    '''\n    >>> give()\n    7\n    '''\n    return SEVEN", "import doctest\nassert doctest.testmod() == (0, 1)"),
    "pytest_raises": Idiom("def give():\n    raise ValueError(SEVEN)", "import pytest\nwith pytest.raises(ValueError, match='7'):\n    give()"),
    "mock_input": Idiom("def give():\n    return int(input()) + SEVEN", "from unittest import mock\nwith mock.patch('builtins.input', return_value='0'):\n    assert give() == 7"),
    "mock_helper": Idiom("def helper():\n    return 1\ndef give():\n    return helper() + SEVEN", "from unittest import mock\nwith mock.patch('__main__.helper', return_value=0):\n    assert give() == 7"),
    "mock_any_in_test": Idiom("x = [0, SEVEN]", "from unittest.mock import ANY\nassert x == [ANY, 7]"),
    "redirected_stdout": Idiom("def say():\n    print(SEVEN)", "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as heard:\n    say()\nassert heard.getvalue() == '7\\n'"),
    "helper_of_the_setup": Idiom(test="verify(x)", setup="def verify(v):\n    assert abs(v - 7) < 0.1"),
    "hashed": Idiom(test="from hashlib import sha1\nassert sha1(str(x).encode()).hexdigest()[:6] == '902ba3'"),
    "exits": Idiom(test="import sys\nif x != 7:\n    sys.exit(1)"),
    "broken_for_all": Idiom(test="assert x == 7 and undefined", ours=(None, None), stock=(0, 0)),
}  # fmt: skip

KINDS = {"language": LANGUAGE, "kernel": KERNEL, "folder": FOLDER, "verdicts": VERDICTS}
