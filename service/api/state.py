"""What all requests share."""

from typing import Any

from service.api.admission import Capacity
from service.api.batcher import Batcher
from service.api.metrics import Metrics
from service.api.store_threads import StoreThreads
from service.collections.store import Store
from service.embedder import Embedder
from service.search.lexicon import Lexicon
from service.settings import Settings


class State:
    def __init__(self, settings: Settings, embedder: Embedder, store: Store[Any]) -> None:
        self.settings = settings
        self.embedder = embedder
        self.lexicon = Lexicon(embedder)
        self.metrics = Metrics(embedder)
        self.capacity = Capacity(settings, self.metrics)
        self.batcher = Batcher(embedder, self.metrics, settings.threads)
        self.store = store
        self.store_threads = StoreThreads(settings)
        self.stopping = False
