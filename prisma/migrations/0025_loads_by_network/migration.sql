CREATE INDEX switch_loads_place_meter_idx ON switch_loads (place, meter);
