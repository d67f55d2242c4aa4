-- Lines of dialogue, filled in from templates and wrapped to a box.
local seed = 1
local function roll(sides)
  seed = seed * 16807 % 2147483647
  return seed % sides
end

local names = { "Ana", "Bartholomew", "Cleo", "the old ferryman" }
local lines = {
  "Well met, NAME! The road north is closed, and the toll is GOLD coins until the thaw.",
  "NAME owes me GOLD coins. Tell NAME that I have not forgotten the business at the mill.",
  "They say that NAME found a door under the lake, and sold its key for GOLD coins.",
}

local function wrap(text, width)
  local rows, row = {}, ""
  for word in text:gmatch("[^ ]+") do
    if row == "" then
      row = word
    elseif #row + 1 + #word <= width then
      row = row .. " " .. word
    else
      rows[#rows + 1] = row
      row = word
    end
  end
  rows[#rows + 1] = row
  return rows
end

local total = 0
for _ = 1, 150000 do
  local text = lines[roll(3) + 1]:gsub("NAME", names[roll(4) + 1]):gsub("GOLD", tostring(roll(500)))
  local rows = wrap(text, 20 + roll(12))
  local page = table.concat(rows, "\n"):upper()
  total = total + #page + #rows
  if page:find("ANA", 1, true) then total = total + 1 end
end
print(total)
