#include "playlist.h"

int main() {
    Playlist playlist;
    playlist.load(3);
}
