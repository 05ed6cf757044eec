from training.build.recipe import Composer, Step
def as_published(kind):
    step = Step(objectives=["targets"], penalty=1e-4, slowing=1.1, tolerance=1e-6, epochs=100, batch=1024, rate=0.02)
    return Composer(name=kind, kind=kind, start="thesis", steps=[step])
