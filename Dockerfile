FROM python:3.11-slim-bookworm

# The font is for Chinese in PDFs and charts.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt '/source[sso]' \
    && rm -rf /source \
    && useradd --create-home --uid 10001 pingjiao

USER 10001
WORKDIR /home/pingjiao
ENV PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["pingjiao", "serve", "--host", "0.0.0.0", "--port", "8000"]
