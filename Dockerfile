# One image for every service of compose.yaml that is our own. The base must be Debian with Python 3.11 or newer.
ARG PYTHON_IMAGE=python:3.11-slim-bookworm
FROM ${PYTHON_IMAGE}

# Playwright needs libatomic1.
# Only noVNC's web pages are wanted: installing its package would bring Node.js and a second Python.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        chromium fonts-liberation libatomic1 tigervnc-standalone-server tigervnc-tools \
    && cd /tmp && apt-get download novnc && dpkg -x novnc_*.deb novnc && mv novnc/usr/share/novnc /usr/share/ \
    && echo '<meta http-equiv=refresh content="0; vnc.html?autoconnect=1&resize=scale">' > /usr/share/novnc/index.html \
    && rm -rf /tmp/novnc* /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
    && useradd --create-home --uid 1000 evidence \
    && install -d -o evidence -g evidence /secrets /profile /study \
    && install -d -m 1777 /tmp/.X11-unix

COPY requirements.txt /tmp/
RUN python3 -m venv /opt/evidence \
    && /opt/evidence/bin/pip install --no-cache-dir --no-deps -r /tmp/requirements.txt websockify==0.13.0

ENV PATH=/opt/evidence/bin:$PATH PYTHONUNBUFFERED=1
WORKDIR /study
ENTRYPOINT ["entrypoint"]

COPY . /usr/src/evidence
RUN pip install --no-cache-dir --no-deps /usr/src/evidence \
    && install /usr/src/evidence/docker/entrypoint.sh /usr/local/bin/entrypoint
USER evidence
