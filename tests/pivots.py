"""Collections for the tests of selection and media."""

from annotations.models import Collection, Pivot


def ranked(keys, folder=None, **fields):
    """A collection in which the keys rank as listed."""
    collection = Collection.objects.create(name="scenes")
    Pivot.objects.bulk_create(
        Pivot(
            collection=collection,
            key=key,
            overlap_f1=1 - rank / len(keys),
            source=folder / key if folder else "",
            **fields,
        )
        for rank, key in enumerate(keys)
    )
    return collection


def on_disk(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return ranked(list(files), folder)


def keys(collection, split="train"):
    return [pivot.key.rpartition("/")[2] for pivot in collection.scenes(split)]


def roles():
    return list(Pivot.objects.ranked().values_list("key", "split", "test_condition", "problem"))
