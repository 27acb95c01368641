__golden__ = {"kernel": {"scaled_add": "scaled_add"}}


def scaled_add(x, offset=None, *, alpha=1.0, **kwargs):
    y = x * x.dtype.type(alpha)
    return y if offset is None else y + offset
