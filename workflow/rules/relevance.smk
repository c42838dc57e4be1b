# Needs the store, and any labels. Makes `relevance/{topic}/`.

RELEVANCE = f"{RESULTS}/relevance/{{topic}}"
EXPLORATION = f"{RELEVANCE}/exploration/themes.csv"
EXPLORATIONS = expand(EXPLORATION, topic=[topic.name for topic in settings.topics])
FILTER_KEYS = "keywords labels training relevant lexicons place_names keep_news filter to_label"


def topic_settings(topic, keys, others=""):
    return plan.one("topics", topic, f"start end {keys}") | dict.fromkeys(
        ["timezone", *others.split()], True
    )


def topic_shards(topic):
    return shard_files(settings.topic(topic).span(settings.timezone))


rule relevance:
    input:
        *target("`topics`", *EXPLORATIONS),


# It takes every shard, to be sure that a label's id fits no post outside the topic's period.
FILTER = stage(
    "filter_topic",
    by="topic",
    uses=lambda topic: topic_settings(topic, FILTER_KEYS, "stop_words segment seed"),
    reads=lambda topic: plan.topic_files(settings.topic(topic)),
)


rule filter_topic:
    input:
        **FILTER.inputs(
            shards=lambda _: shard_files(),
            generated=plan.generated[:1],
        ),
    output:
        predictions=f"{RELEVANCE}/predictions.parquet",
        metrics=f"{RELEVANCE}/metrics.csv",
        class_metrics=f"{RELEVANCE}/class_metrics.csv",
        confusion=f"{RELEVANCE}/confusion.csv",
        summary=f"{RELEVANCE}/summary.json",
        # Snakemake would delete a plain output, and any labels typed into it, before the job.
        sheet=update(f"{RELEVANCE}/to_label.csv"),
        receipt=FILTER.receipt,
    log:
        FILTER.log,
    threads: 1
    resources:
        **budget(2000),
    params:
        command=FILTER.command,
    shell:
        RUN_SCRIPT


EXPLORE = stage(
    "explore_topic",
    by="topic",
    uses=lambda topic: topic_settings(topic, "place_names themes", "stop_words min_accounts seed"),
    folders=dict(exploration=f"{RELEVANCE}/exploration"),
)


rule explore_topic:
    input:
        **EXPLORE.inputs(
            shards=topic_shards,
            predictions=f"{RELEVANCE}/predictions.parquet",
            summary=f"{RELEVANCE}/summary.json",
        ),
    output:
        themes=EXPLORATION,
        terms=f"{RELEVANCE}/exploration/terms.csv",
        receipt=EXPLORE.receipt,
    log:
        EXPLORE.log,
    threads: 1
    resources:
        **budget(1500),
    params:
        command=EXPLORE.command,
    shell:
        RUN_SCRIPT
