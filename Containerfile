# The autograder on Linux, for a machine that cannot confine student code itself.
# docs/platforms.md has the command.
FROM docker.io/library/debian:12-slim

# More of Debian's packages, such as r-cran-irkernel.
ARG PROGRAMS=""
RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3-venv libseccomp2 tzdata $PROGRAMS \
    && rm -rf /var/lib/apt/lists/*

# Only the package. The rest of the repository holds the answers.
COPY LICENSE pyproject.toml requirements.txt /package/
COPY autograder /package/autograder

# What pip is to install beside it. By default, this course's libraries.
ARG LIBRARIES="--requirement /package/requirements.txt"
RUN python3 -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir /package $LIBRARIES

# The home is one that any user can write to.
ENV PATH=/opt/venv/bin:$PATH HOME=/var/tmp LANG=C.UTF-8
WORKDIR /course
ENTRYPOINT ["autograder"]
