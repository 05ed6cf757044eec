"""The commands of `phrasevec-train`."""

from service.cli.running import new_app
from training.cli.build import build

app = new_app("Fit, measure and export phrasevec models.")
app.command()(build)
