import builtins
from contextlib import suppress

from autograder.cli import main

# Under `%run -m autograder`, IPython would show an exit status as a traceback.
with suppress(*[SystemExit] if hasattr(builtins, "__IPYTHON__") else []):
    main(prog_name="autograder")
