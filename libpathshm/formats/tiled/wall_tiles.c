#include "formats/tiled/wall_tiles.h"

#include "formats/text/number.h"

pathshm_status choose_tiles(tile_choice *choice, const source *in, const char *list) {
    for (span rest = list_of(list, &choice->inverted), item; take_item(&rest, &item);) {
        tile_range range;
        uint64_t id;
        item = trim(item);
        if (is_one_of(item, "none 0")) {
            choice->none = true;
            continue;
        }
        if (parse_whole(item, &id))
            range = (tile_range){(double)id, (double)id};
        else if (!parse_range(item, &range.low, &range.high) || range.low > range.high)
            return BAD_OPTION(in,
                              "--wall-tiles: \"%.*s\" is not a tile's number, a range such as "
                              "10..19, or none",
                              SHOWN(item));
        if (!ARRAY_PUSH(choice->ranges, range))
            return NO_MEMORY(in);
    }
    choice->none ^= choice->inverted;
    return PATHSHM_OK;
}

bool chooses_numbers(const tile_choice *choice) {
    return choice->ranges.count || choice->inverted;
}

bool is_chosen(tile_choice *choice, uint32_t id) {
    bool listed = false;
    for (size_t i = 0; i < choice->ranges.count; i++)
        listed |= id >= choice->ranges.items[i].low && id <= choice->ranges.items[i].high;
    choice->matched |= listed != choice->inverted;
    return listed != choice->inverted;
}
