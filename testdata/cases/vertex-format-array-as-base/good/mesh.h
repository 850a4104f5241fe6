#pragma once

struct Vertex {
    float x, y, z;
};

struct Skinned : Vertex {
    int bones[4];
};

struct Mesh {
    Vertex *vertices;
    int stride;
};

Mesh loadSkinned(int n);
void unloadSkinned(Mesh m);
