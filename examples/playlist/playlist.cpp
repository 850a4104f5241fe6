#include "playlist.h"

Playlist::~Playlist() {
    delete tracks;
}
