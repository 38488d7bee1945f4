# Stand-ins for the official images, from Debian's packages, for machines that reach no image registry.
# Each keeps to the part of its original's interface that compose.yaml uses.
FROM answer-evidence-stand-in:debian AS python
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv && apt-get clean

FROM answer-evidence-stand-in:debian AS postgres
RUN mkdir /etc/postgresql-common && echo create_main_cluster=false > /etc/postgresql-common/createcluster.conf \
    && apt-get update && apt-get install -y --no-install-recommends -o Dpkg::Options::=--force-confold postgresql \
    && apt-get clean && ln -s /usr/lib/postgresql/*/bin/* /usr/local/bin/ \
    && install -d -o postgres -g postgres -m 700 /var/lib/postgresql/data
ENV PGDATA=/var/lib/postgresql/data LANG=C.UTF-8
USER postgres
STOPSIGNAL SIGINT
CMD if [ ! -s "$PGDATA/PG_VERSION" ]; then \
        initdb -U "$POSTGRES_USER" --pwfile="$POSTGRES_PASSWORD_FILE" --auth-local=trust --auth-host=scram-sha-256 \
        && echo "host all all all scram-sha-256" >> "$PGDATA/pg_hba.conf" \
        && echo "CREATE DATABASE $POSTGRES_USER" | postgres --single postgres; \
    fi && exec postgres -c "listen_addresses=*"

FROM answer-evidence-stand-in:debian AS redis
RUN apt-get update && apt-get install -y --no-install-recommends redis-server && apt-get clean
USER redis
WORKDIR /data
