// An example with one fault: load.cpp and playlist.cpp disagree on how the tracks are allocated.
#pragma once

#include <string>

struct Track {
    std::string title;
};

class Playlist {
  public:
    Playlist() = default;
    Playlist(const Playlist &) = delete;
    ~Playlist();
    void load(int count);

  private:
    Track *tracks = nullptr;
};
