#include "playlist.h"

void Playlist::load(int count) {
    tracks = new Track[count];
}
