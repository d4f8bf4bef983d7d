// A guest of RollerCoaster Tycoon 2 in a corridor with n inlets on the left.
dtmc

const int n;

module guest
  cell  : [0..n+1];
  east  : bool init true;  // the way that the guest is heading
  inlet : [0..2];          // 1 in an inlet, and 2 on coming out of it

  [] cell=0                              -> (cell'=1) & (east'=true);
  [] cell>0 & cell<=n & inlet=0 & east   -> 3/4 : (inlet'=1) + 1/4 : (cell'=cell+1);
  [] cell>0 & cell<=n & inlet=0 & !east  -> 1/4 : (inlet'=1) + 3/4 : (cell'=cell-1);
  [] inlet=1                             -> (inlet'=2) & (east'=true);
  [] inlet=2 -> 1/2 : (inlet'=0) & (cell'=cell+1)
              + 1/2 : (inlet'=0) & (cell'=cell-1) & (east'=false);
endmodule

label "exit" = cell=n+1;

rewards "steps"
  true : 1;
endrewards
