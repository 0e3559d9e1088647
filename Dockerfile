FROM python:3.12-slim

# LightGBM needs OpenMP. Neo4j runs in its own container, so there is no Java here.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir /src && rm -rf /src

# A new named volume takes its owner from the folder that it is mounted on.
RUN useradd --create-home argatlas \
    && install -d -o argatlas /home/argatlas/.cache /home/argatlas/work
USER argatlas
WORKDIR /home/argatlas/work
ENTRYPOINT ["argatlas"]
CMD ["--help"]
