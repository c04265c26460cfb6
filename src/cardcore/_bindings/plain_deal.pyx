"""The quick way through a record that is right and has only canonical names, as ours have."""

from cardcore.base.bits cimport Mask, count_bits


def plain_deal(hands, dict ids not None, Mask in_use, list sizes_wanted not None):
    """Return the hands' masks, or None unless they are strings of names that make a right deal."""
    cdef Mask dealt = 0, mask
    cdef unsigned int card
    cdef list masks = [], sizes = []
    if type(hands) is not list or len(hands) != len(sizes_wanted):
        return None
    for hand in <list>hands:
        if type(hand) is not str:
            return None
        mask = 0
        for name in (<str>hand).split(None, len(ids)):
            card = ids.get(name, 64)
            if card >= 64 or dealt >> card & 1:
                return None
            mask |= <Mask>1 << card
            dealt |= mask
        masks.append(mask)
        sizes.append(count_bits(mask))
    sizes.sort()
    return masks if sizes == sizes_wanted and not dealt & ~in_use else None
