"""The float gauge, which sends its height in centimetres and then a checksum."""


class FrameError(ValueError):
    pass


def parse(frame: bytes) -> list[int]:
    if len(frame) != 3 or sum(frame[:2]) % 256 != frame[2]:
        raise FrameError(frame)
    return [int.from_bytes(frame[:2], "big") * 10]
