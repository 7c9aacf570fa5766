// A graph input is the JSON that describes it, or else a whole file. A description draws on fixed tensors.
#pragma once

#include "exchange/safetensors.h"
#include "harness.h"

namespace nd::fuzz {

// The tensor of this name, which is its data type, its lengths and a number that chooses the elements, as in
// "F32 2 3 #0". Null if it is not such a name, or is too large.
Array tensor_named(const std::string &name);
std::string some_tensor_name(Random &random);
// The file that holds a description and its tensors.
std::string file_of(const std::string &description);

// A few graphs for each operation, whose operands and attributes were found by trial.
Texts graph_seeds();
std::string mutated_graph(const std::string &input, Random &random);

} // namespace nd::fuzz
