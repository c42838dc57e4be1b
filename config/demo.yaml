# The demo. Its posts are synthetic: a seeded generator writes them to demo/, with truths planted
# for every branch to find (see src/chatterscope/synthetic/truths.py).
synthetic: {posts: 150000}
inputs: [demo/posts.jsonl.gz]
bucket: 2 months
embeddings: {vocabulary: 2000, dimensions: 50}
watch: [virus, outbreak, fever, cough, flu, symptoms, infection, vaccine, illness, disease,
        quarantine, contagious, rash, nausea, headache]
areas:
  - {name: city, bbox: [-30.12, 30.0, -29.88, 30.2], grid: 10}
phrases: [lantern square, old harbour, copper stadium]
topics:
  - name: fire
    area: city
    keywords: [fire]
    labels: demo/labels.csv
communities:
  - {name: friends, area: city}
