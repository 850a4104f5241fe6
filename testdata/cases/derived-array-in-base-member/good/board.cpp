// Corrected form of: an array of a derived class is kept and released through a pointer to its base.
#include "board.h"

Board::Board(int cells) : cells_(new ScoredCell[cells]) {}
Board::~Board() { delete[] cells_; }
