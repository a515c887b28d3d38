PYTHON ?= python3
VENV ?= .venv

CORPORA = $(COREFIO_SHARED)/corpora
NEURAL_MODELS = resolvers/corefio_resolvers/neural/models
ENGLISH_CORPORA = ontonotes=$(CORPORA)/ontogum/conllu/train gum=$(CORPORA)/gum/conllu/train \
	litbank=$(CORPORA)/litbank/conll/train gap=$(CORPORA)/gap/train \
	--dev ontonotes=$(CORPORA)/ontogum/conllu/dev --dev litbank=$(CORPORA)/litbank/conll/dev

.PHONY: demo test lint docs schemas benchmarks graphs model english english-small multilingual multilingual-large

demo: $(VENV)/.core
	$(VENV)/bin/corefio demo

test: $(VENV)/.test
	$(VENV)/bin/pytest -n auto --dist worksteal

lint: $(VENV)/.lint
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

# The manual as a site, in build/site. Any warning is an error.
docs: $(VENV)/.docs
	$(VENV)/bin/mkdocs build --strict

schemas: $(VENV)/.core
	$(VENV)/bin/python -c "from corefio.formats.json import schema; print(schema(), end='')" > schemas/document.schema.json

# The neural resolver's head, as the ONNX graphs that resolving runs.
graphs: $(VENV)/.neural
	$(VENV)/bin/python -m corefio_resolvers.neural.network.export

# These six need the corpora, in the folder that COREFIO_SHARED names.
benchmarks: $(VENV)/.benchmark
	$(VENV)/bin/python -m benchmarks

model: $(VENV)/.text
	$(VENV)/bin/python -m benchmarks.shipped_model

english: $(VENV)/.neural
	$(VENV)/bin/corefio train neural -o $(NEURAL_MODELS)/english.model --checkpoint build/english \
		$(ENGLISH_CORPORA) --set encoder=FacebookAI/roberta-large --set languages=en --set epochs=8 \
		--set max_words=litbank:80000+gap:45000

# The teacher's texts come from the first of each file. Biographies and stories get most, since they are rich in pronouns.
UNLABELLED = wikipedia:480 wikinews:360 science-fiction:101 blog:79 academic:69 childrens-stories:59 hearings:51 \
	onestop:45 speeches:26

build/unlabelled.jsonl:
	mkdir -p build
	for entry in $(UNLABELLED); do \
		gzip -dc $(CORPORA)/unlabelled/en/$${entry%:*}.jsonl.gz | head -n $${entry#*:}; done > $@

# The second run gives the head the rest of LitBank, which the encoder was not adapted to.
english-small: $(VENV)/.neural build/unlabelled.jsonl
	$(VENV)/bin/corefio train neural -o build/adapted.model --checkpoint build/adapted \
		$(ENGLISH_CORPORA) --unlabelled build/unlabelled.jsonl --set teacher=english \
		--set encoder=distilbert/distilroberta-base --set layers=6 --set channels=32 --set languages=en --set epochs=6 \
		--set max_words=litbank:100000+unlabelled:330000
	$(VENV)/bin/corefio train neural -o $(NEURAL_MODELS)/english-small.model --checkpoint build/english-small \
		$(ENGLISH_CORPORA) --set start=build/adapted.model --set languages=en --set epochs=2 \
		--set learning_rate=0.001 --set max_words=gap:80000

# The first scheme serves every other language. It also serves French and German, whose own corpora are novels and plays.
MULTILINGUAL_CORPORA = gum=$(CORPORA)/gum/conllu/train ancora=$(CORPORA)/ancora-train/ancora-train.conllu.gz \
	$(foreach name,frlitbank gerdracor senticoref rucor fullstack korkor cdt-da cdt-it indocoref craft,$(name)=$(CORPORA)/$(name)/train) \
	--dev cdt-da=$(CORPORA)/cdt-da/dev \
	--set languages=gum:en+gum:fr+gum:de+craft:en+frlitbank:fr+gerdracor:de+senticoref:sl+rucor:ru+fullstack:lv+ancora:es+ancora:ca+korkor:hu+cdt-da:da+cdt-it:it+indocoref:id

multilingual: $(VENV)/.neural
	$(VENV)/bin/corefio train neural -o $(NEURAL_MODELS)/$@.model --checkpoint build/$@ $(MULTILINGUAL_CORPORA) \
		--set epochs=7 --set max_words=gum:55000+ancora:90000+frlitbank:70000+gerdracor:55000+senticoref:60000+rucor:80000+fullstack:50000+indocoref:30000+craft:10000

# The second run adds more text in five of the languages.
multilingual-large: $(VENV)/.neural
	$(VENV)/bin/corefio train neural -o build/large.model --checkpoint build/large $(MULTILINGUAL_CORPORA) \
		--set encoder=FacebookAI/xlm-roberta-large --set epochs=7 \
		--set max_words=gum:50000+ancora:80000+frlitbank:60000+gerdracor:45000+senticoref:45000+rucor:60000+fullstack:40000+indocoref:20000+craft:10000
	$(VENV)/bin/corefio train neural -o $(NEURAL_MODELS)/$@.model --checkpoint build/$@ $(MULTILINGUAL_CORPORA) \
		--set start=build/large.model --set epochs=3 --set learning_rate=0.001 \
		--set max_words=gum:50000+ancora:80000+frlitbank:105000+gerdracor:80000+senticoref:70000+rucor:105000+fullstack:60000+indocoref:20000+craft:10000

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/pip install --quiet --editable .
	touch $@

$(VENV)/.%: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/pip install --quiet --editable ".[$*]"
	touch $@
