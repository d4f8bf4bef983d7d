"""`storm.py MODEL PROPERTY CONSTANTS` prints the seconds, the states and the answer of Storm's sound
mode, from the model's text on."""

import sys
import time

import stormpy


def main(model: str, question: str, constants: str) -> None:
    began = time.perf_counter()
    program = stormpy.parse_prism_program(model, prism_compatibility=True)
    properties = stormpy.parse_properties(question, program)
    program, properties = stormpy.instantiate_constants(program, constants, properties=properties)
    chain = stormpy.build_model(program, properties)
    sound = stormpy.environments.sound()
    result = stormpy.model_checking(
        chain, properties[0], only_initial_states=True, environment=sound
    )
    answer = max(result.get_value(state) for state in chain.initial_states)
    print(time.perf_counter() - began, chain.nr_states, answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
