// A matrix releases its row table with delete[] but each row with scalar delete.
#include "matrix.h"

Matrix::Matrix(int rows, int columns) : cells_(new double *[rows]), rows_(rows) {
    for (int row = 0; row < rows; ++row) cells_[row] = new double[columns]();
}
Matrix::~Matrix() {
    for (int row = 0; row < rows_; ++row) delete cells_[row]; // expect: array-mismatch
    delete[] cells_;
}
